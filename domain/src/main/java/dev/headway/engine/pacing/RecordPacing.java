package dev.headway.engine.pacing;

/**
 * What pacing remembers of one record. It is kept with the cached head, and only its leaseholder
 * touches it.
 */
public final class RecordPacing {
  final TurnTaking turns = new TurnTaking();
  final CacheHitRate hits = new CacheHitRate(3, 2);
  final AddPacing adds = new AddPacing();
  final ClaimWait claimer = new ClaimWait();

  /** Whether the head is from before this lease, so that finding it stale is no lost race. */
  boolean fromCache;

  /** Whether the lease began with an add. */
  boolean adding;

  /** When the head was last known to be current. */
  long seenAt;
}
