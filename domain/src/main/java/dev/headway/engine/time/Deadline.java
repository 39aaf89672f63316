package dev.headway.engine.time;

import dev.headway.scheduling.Scheduler;
import java.time.Duration;

/** The moment by which a call must end. */
public final class Deadline {
  private static final Duration LONGEST = Duration.ofDays(365);

  private final Scheduler scheduler;
  private final Duration timeout;
  private final long start;
  private final long end;

  /** Starts counting now. */
  public Deadline(Scheduler scheduler, Duration timeout) {
    this.scheduler = scheduler;
    this.timeout = timeout.compareTo(LONGEST) > 0 ? LONGEST : timeout;
    this.start = scheduler.nanoTime();
    this.end = start + (timeout.isNegative() ? 0 : this.timeout.toNanos());
  }

  /** Returns the nanoseconds that are left, or 0. */
  public long remaining() {
    return Math.max(0, end - scheduler.nanoTime());
  }

  /** Returns the nanoseconds since the call began. */
  public long elapsed() {
    return scheduler.nanoTime() - start;
  }

  /** Returns the nanoseconds that the call had at its start. */
  public long length() {
    return timeout.isNegative() ? 0 : timeout.toNanos();
  }

  @Override
  public String toString() {
    return "its deadline of " + timeout.toMillis() + " ms";
  }
}
