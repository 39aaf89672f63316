package dev.headway.engine.time;

import dev.headway.port.RecordLockedException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Paces the attempts of one piece of work while the store fails. Not thread-safe. */
public final class Backoff {
  private static final long FIRST_PAUSE = Duration.ofMillis(8).toNanos();
  private static final long LONGEST_PAUSE = Duration.ofSeconds(1).toNanos();
  private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(2);
  private static final int MAX_TIMEOUT_DOUBLINGS = 4;
  private static final int MAX_PAUSE_DOUBLINGS = 10;

  private final Randomness random;
  private int failures;

  /** Starts with no failure. */
  public Backoff(Randomness random) {
    this.random = random;
  }

  /**
   * Counts a failure, and returns the nanoseconds to wait: jittered, and doubling up to a second.
   */
  public long failed() {
    long ceiling =
        Math.min(LONGEST_PAUSE, FIRST_PAUSE << Math.min(failures++, MAX_PAUSE_DOUBLINGS));
    return (long) (ceiling * random.between(0.25, 1));
  }

  /**
   * Like {@link #failed()}, unless a transaction held the item. A rival that commits in a loop
   * leaves it free only for moments, and longer waits would just make it harder to find one.
   */
  public long failed(@Nullable Throwable cause) {
    return cause instanceof RecordLockedException
        ? (long) (FIRST_PAUSE * random.between(0.1, 0.6))
        : failed();
  }

  /** Forgets the failures. */
  public void succeeded() {
    failures = 0;
  }

  /**
   * Returns how long the next attempt may take. A dead connection must not use up a whole deadline,
   * and a slow one must get through in the end.
   */
  public Duration attemptTimeout() {
    return failures == 0
        ? FIRST_TIMEOUT
        : FIRST_TIMEOUT.multipliedBy(1L << Math.min(failures, MAX_TIMEOUT_DOUBLINGS));
  }
}
