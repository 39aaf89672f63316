package dev.headway.engine.pacing;

/**
 * What pacing remembers of all of an instance's records together. Races between threads only blur
 * it.
 */
final class InstancePacing {
  final CacheHitRate hits = new CacheHitRate(32, 2);

  /**
   * Whether adds hold on cached heads. They are to cost no more than updates, so a miss weighs
   * more.
   */
  final CacheHitRate addHits = new CacheHitRate(64, 8);

  private volatile long commitNanos;

  /** Returns about how long the slower commits have taken lately. */
  long commitNanos() {
    return commitNanos;
  }

  void timed(long nanos) {
    long before = commitNanos;
    commitNanos = before + (nanos - before) / (nanos > before ? 4 : 32);
  }
}
