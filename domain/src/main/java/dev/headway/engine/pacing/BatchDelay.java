package dev.headway.engine.pacing;

import java.time.Duration;

/**
 * Lets the callers of one commit come back before the next leaves. Without it, threads that write
 * in a loop split into two groups that take turns, and each commit holds half of what it could.
 */
final class BatchDelay {
  /** Below this, a commit is cheaper than a timer. */
  private static final long SHORTEST_CYCLE = Duration.ofMillis(1).toNanos() / 2;

  /** A cycle includes the functions, however slow. */
  private static final long LONGEST_DELAY = Duration.ofMillis(25).toNanos();

  private static final int MAX_SKIPS = 64;

  private int expected;
  private int answered;
  private int penalty;
  private int skips;

  /**
   * Returns the pause after a commit. A lone writer has none.
   *
   * @param queued the calls in the queue, the commit's included
   * @param committed the calls in the commit
   */
  Pause after(int queued, int committed, long cycle) {
    if (queued < 2 || cycle < SHORTEST_CYCLE || skips-- > 0) {
      return Pause.NONE;
    }
    skips = 0;
    expected = queued;
    answered = committed;
    return new Pause.Callers(queued, Math.min(cycle / 2, LONGEST_DELAY));
  }

  /**
   * Notes who came. Where callers do not come back, as behind a web server, waiting is given up.
   */
  void resume(int queued) {
    if (expected > 0) {
      boolean worthIt = 2 * (expected - queued) <= answered;
      penalty = worthIt ? 0 : Math.min(MAX_SKIPS, 2 * penalty + 1);
      skips = penalty / 2;
      expected = 0;
    }
  }
}
