package dev.headway.engine.feed;

import dev.headway.engine.time.Timing;
import dev.headway.events.Event;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The circumstances of one reader's deliveries: its name, when it ends, and what has gone wrong.
 */
class Run {
  private static final System.Logger LOG = System.getLogger(Run.class.getName());

  /** Ends the deliveries in the middle. The change at hand has not been dealt with. */
  static final class Halt extends RuntimeException {
    /** Creates the signal; {@code error} is null unless the reader is to end with it. */
    Halt(@Nullable Throwable error) {
      super(null, error, false, false);
    }
  }

  final Timing timing;
  final String name;
  final CompletableFuture<?> stop;
  volatile @Nullable Throwable failure;

  Run(Timing timing, String name, CompletableFuture<?> stop) {
    this.timing = timing;
    this.name = name;
    this.stop = stop;
  }

  /** Throws {@link Halt} if no further change may be delivered. */
  void beforeDelivery() {}

  /** Reports a failure. Of those in a row, the log gets ever fewer. */
  void failed(String subject, Throwable cause, int attempts, String consequence) {
    failure = cause;
    timing.events().emit(() -> new Event.FeedFailed(name, cause.getClass().getName()));
    if (Integer.bitCount(attempts) == 1) {
      LOG.log(
          System.Logger.Level.WARNING,
          this
              + ": "
              + subject
              + " failed"
              + (attempts > 1 ? " " + attempts + " times" : "")
              + "; "
              + consequence,
          cause);
    }
  }

  @Override
  public String toString() {
    return name.isEmpty() ? "the change feed" : "follower " + name;
  }
}
