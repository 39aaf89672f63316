package dev.headway.engine.pacing;

import dev.headway.port.Head;
import java.time.Duration;

/**
 * How long one process leaves a record to a writer whose claim the head shows as unused (rule 24).
 * That writer may have crashed, or may be slow, so the wait is short at first and grows while
 * claims go unused. All times are in nanoseconds.
 */
final class ClaimWait {
  private static final long SHORTEST = Duration.ofMillis(50).toNanos();
  private static final long LONGEST = Duration.ofSeconds(2).toNanos();
  private static final long MEMORY = Duration.ofSeconds(10).toNanos();
  private static final int SHORTEST_CYCLES = 8;
  private static final int GROWTH = 4;

  /** The last unused claim that was seen, or this process's own. */
  private Head.Token claim = Head.NONE.token();

  private boolean awaited;
  private long endsAt;
  private long length;
  private long overrunAt;

  /** Notes a head that the store gave. */
  void saw(Head head, long now, long cycle) {
    Head.Token token = head.token();
    if (!token.equals(claim)) {
      end(now);
    }
    // Release 0.1.0 uses a claim and leaves the mark, so each claim is awaited once.
    if (!head.awaitsClaimer() || token.turn() == claim.turn()) {
      return;
    }
    claim = token;
    awaited = true;
    length =
        Math.max(
            Math.max(SHORTEST, SHORTEST_CYCLES * cycle), now - overrunAt < MEMORY ? length : 0);
    endsAt = now + Math.min(LONGEST, length);
  }

  /** Notes the head that this process's own claim left. */
  void claimed(Head head) {
    claim = head.token();
    awaited = false;
  }

  /** Returns how much longer to wait. */
  long remaining(long now) {
    if (now - endsAt >= 0) {
      end(now);
    }
    return awaited ? endsAt - now : 0;
  }

  /**
   * Ends the wait. The first process to do so spoils the claim, so all that have waited long allow
   * more next time.
   */
  void end(long now) {
    if (awaited && endsAt - now < length / 2) {
      overrunAt = now;
      length = Math.min(LONGEST, GROWTH * length);
    }
    awaited = false;
  }
}
