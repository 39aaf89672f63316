package dev.headway.engine.time;

import java.util.Optional;
import java.util.function.Supplier;

/** A brief wait for an item that must exist: a transaction's items become visible one by one. */
public final class BriefWait {
  private static final int MAX_WAITS = 7;

  private final Timing timing;
  private final Deadline deadline;
  private final Backoff backoff;
  private int waits;

  /** Starts a wait of about half a second in all. */
  public BriefWait(Timing timing, Deadline deadline) {
    this.timing = timing;
    this.deadline = deadline;
    this.backoff = new Backoff(timing.random());
  }

  /** Looks until there is something to find, or it is not coming. */
  public <T> Optional<T> find(Object subject, Supplier<Optional<T>> look) {
    Optional<T> found = look.get();
    while (found.isEmpty() && waitLonger(subject)) {
      found = look.get();
    }
    return found;
  }

  /** Waits a little and returns true, or returns false if the item is not coming. */
  public boolean waitLonger(Object subject) {
    if (++waits > MAX_WAITS) {
      return false;
    }
    timing.sleep(subject, Math.min(backoff.failed(), deadline.remaining()));
    return true;
  }
}
