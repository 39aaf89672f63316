package dev.headway.port;

import java.time.Duration;
import java.util.function.LongSupplier;

/** The timeout of one port call, shared by the requests that it makes. It is for one thread. */
public final class TimeBudget {
  private final Duration timeout;
  private final LongSupplier nanoTime;
  private final long start;
  private boolean used;

  /** Starts the timeout now. */
  public TimeBudget(Duration timeout) {
    this(timeout, System::nanoTime);
  }

  TimeBudget(Duration timeout, LongSupplier nanoTime) {
    this.timeout = timeout;
    this.nanoTime = nanoTime;
    this.start = nanoTime.getAsLong();
  }

  /**
   * Returns the timeout of the next request: all of it for the first, so that a call always makes
   * its attempt, and what is left for each later one.
   *
   * @throws StoreUnavailableException if nothing is left
   */
  public Duration next() {
    if (!used) {
      used = true;
      return timeout;
    }
    Duration left = timeout.minusNanos(nanoTime.getAsLong() - start);
    if (left.isNegative() || left.isZero()) {
      throw new StoreUnavailableException(
          "the timeout of " + timeout.toMillis() + " ms ran out between two requests", null);
    }
    return left;
  }
}
