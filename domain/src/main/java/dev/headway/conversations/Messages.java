package dev.headway.conversations;

import dev.headway.errors.InvalidCursorException;
import dev.headway.paging.Listing;
import org.jspecify.annotations.Nullable;

/**
 * A conversation's messages, oldest first unless turned round. A cursor or a stream covers those
 * that existed when its first page was read. A page ends early, with a cursor, before its large
 * messages pass 8 MB.
 *
 * @param <M> the messages' type
 */
public interface Messages<M> extends Listing<Posted<M>> {
  /** Returns the same messages in ascending order. */
  Messages<M> oldestFirst();

  /** Returns the same messages in descending order. */
  Messages<M> newestFirst();

  /** Returns the messages above that number. Polling with the last one seen misses none. */
  Messages<M> after(long number);

  /** Returns the messages below that number. */
  Messages<M> before(long number);

  /**
   * Returns what has changed among these messages since the poll that gave {@code cursor}; without
   * one, the oldest of them. While nothing changes and no stream is under way, that takes one
   * request.
   *
   * @throws InvalidCursorException if the cursor is damaged or came from another list
   */
  MessageChanges<M> poll(@Nullable String cursor);
}
