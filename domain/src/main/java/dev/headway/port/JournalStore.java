package dev.headway.port;

import java.time.Duration;

/**
 * The optional part of a {@link VersionStore} that lets many processes add to one record at once.
 * Without it, an add is committed like any other write. Its methods keep that port's promises.
 */
public interface JournalStore {
  /**
   * Duty J1. If the add {@linkplain Add#holdsOn holds}, atomically replaces the head by {@link
   * Head#after} its entry, and returns that in {@link CommitResult.Added}. The other results are as
   * in duty V4.
   */
  CommitResult add(Add add, Duration timeout);

  /**
   * Duty J2. If the trim {@linkplain Trim#holdsOn holds}, atomically {@linkplain Trim#applyTo
   * applies} it. Returns whether it did.
   */
  boolean trim(Trim trim, Duration timeout);

  /**
   * Duty J3. If there is a head and it has that turn, atomically replaces it by {@link
   * Head#fenced()}, so that no add which was sent in that turn can land. Either way it returns the
   * head from then on.
   */
  Head fence(RecordKey key, long turn, Duration timeout);

  /**
   * Duty J4. Like {@link VersionStore#claim}, but leaves {@link Head#claimedWithMark()}. A writer
   * uses it if it is so much slower than its rivals that they take its plain claims for abandoned.
   */
  Head markedClaim(RecordKey key, Duration timeout);
}
