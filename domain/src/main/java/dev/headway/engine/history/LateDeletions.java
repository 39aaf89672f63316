package dev.headway.engine.history;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.HeadwayException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Repeats deletions in the background, once the writes that are not late have landed (rule 14).
 * Giving up on one hides nothing less, and {@code mend} removes what it leaves.
 */
public final class LateDeletions {
  private static final System.Logger LOG = System.getLogger(LateDeletions.class.getName());
  private static final int MAX_WAITING = 1000;

  private final Timing timing;
  private final Map<Object, CompletableFuture<Void>> waiting = new ConcurrentHashMap<>();

  public LateDeletions(Timing timing) {
    this.timing = timing;
  }

  /**
   * Runs a deletion now and again later, and only logs a failure (rule 12). If too many are
   * waiting, the caller waits for the second.
   */
  public void nowAndLater(Object subject, Runnable deletion) {
    if (waiting.size() >= MAX_WAITING) {
      HistoryWriter.twice(timing, subject, () -> attempt(deletion));
      return;
    }
    later(deletion);
    attempt(deletion);
  }

  /** Runs a deletion later, unless too many are waiting. */
  public void later(Runnable deletion) {
    if (waiting.size() < MAX_WAITING) {
      Object id = new Object();
      waiting.put(id, new CompletableFuture<>());
      timing
          .scheduler()
          .schedule(
              () -> timing.scheduler().executeLast(() -> repeat(deletion, id)),
              HistoryWriter.LATE_AFTER.toNanos());
    }
  }

  /** Waits for those that are still to be repeated. */
  public void flush(Deadline deadline) {
    timing.await(
        "flush",
        CompletableFuture.allOf(waiting.values().toArray(CompletableFuture<?>[]::new)),
        deadline.remaining());
  }

  private void repeat(Runnable deletion, Object id) {
    try {
      attempt(deletion);
    } finally {
      requireNonNull(waiting.remove(id)).complete(null);
    }
  }

  private void attempt(Runnable deletion) {
    try {
      deletion.run();
    } catch (HeadwayException e) {
      LOG.log(
          System.Logger.Level.WARNING, "Hidden items could not be deleted; mend removes them", e);
    }
  }
}
