package dev.headway.feed;

import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.FeedExpiredException;
import dev.headway.errors.HeadwayException;
import java.time.Duration;
import java.util.Optional;

/**
 * Reads the stream in the background, and calls its subscription's handlers one at a time.
 * Thread-safe.
 */
public interface Follower extends AutoCloseable {
  /**
   * Returns whether it delivers changes: false while another has its name, and once it has ended.
   */
  boolean isActive();

  /**
   * Returns how far it is behind the table, which keeps growing while a change fails. It is zero
   * unless it is active.
   */
  Duration lag();

  /** Returns the error that has ended it, or that is holding up a change. */
  Optional<Throwable> failure();

  /**
   * Waits until it has delivered what was written before this call, and finds nothing more.
   * DynamoDB does not say when a shard has been read to its end, so there that means several reads
   * in a row without a change.
   *
   * @throws DeadlineExceededException if that takes longer, with the {@link #failure} as its cause
   * @throws HeadwayException if it has ended
   */
  void awaitIdle(Duration timeout);

  /**
   * Waits until it is closed. The library's threads do not keep a process alive, so one that only
   * follows calls this.
   *
   * @throws HeadwayException if it ends with an error, such as {@link FeedExpiredException}
   */
  void awaitEnd();

  /**
   * Lets the handler that is running return, saves the place, and frees the name. It waits no
   * longer than the instance's timeout.
   */
  @Override
  void close();
}
