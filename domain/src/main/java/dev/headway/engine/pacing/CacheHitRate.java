package dev.headway.engine.pacing;

/**
 * Whether cached heads have lately been current. A stale one costs a failed write and a round trip
 * more than reading first, and a current one saves a round trip. Races between threads only blur
 * the count.
 */
final class CacheHitRate {
  private final int limit;
  private final int missWeight;
  private int score;

  /**
   * Starts undecided, and remembers about that many outcomes. A miss outweighs {@code missWeight}
   * hits.
   */
  CacheHitRate(int limit, int missWeight) {
    this.limit = limit;
    this.missWeight = missWeight;
  }

  void note(boolean current) {
    score = Math.max(-limit, Math.min(limit, score + (current ? 1 : -missWeight)));
  }

  /**
   * Returns whether to trust the cache. Short of a full score, hits may be luck, so {@code wider}
   * decides.
   */
  boolean trusts(CacheHitRate wider) {
    return score == limit || (score >= 0 && wider.score >= 0);
  }
}
