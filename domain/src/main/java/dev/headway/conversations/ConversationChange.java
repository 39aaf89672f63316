package dev.headway.conversations;

import dev.headway.feed.FeedChange;
import java.util.Optional;

/**
 * A change of a conversation's messages, as the change feed delivers it.
 *
 * @param changeId see {@link FeedChange#changeId}
 * @param kind what happened
 * @param conversationId to which conversation
 * @param owner whose it is; empty in the replay of an erased one
 * @param number the message's, or the first of those that were dropped; 0 for the whole
 *     conversation
 * @param lastNumber the last of those that were dropped; otherwise {@code number}
 * @param message one that was posted, edited or erased. It can be at a later revision, and is empty
 *     if it has been dropped, has expired or has gone with its conversation since
 * @param replayed see {@link FeedChange#replayed}
 * @param <M> the messages' type
 */
public record ConversationChange<M>(
    String changeId,
    Kind kind,
    String conversationId,
    String owner,
    long number,
    long lastNumber,
    Optional<Posted<M>> message,
    boolean replayed)
    implements FeedChange {
  /** What can happen. */
  public enum Kind {
    /** A message was posted, or its stream began. */
    POSTED,
    /** A message was edited, or its stream finished. */
    EDITED,
    /** A message was erased. */
    ERASED,
    /** Messages were dropped. */
    DROPPED,
    /** The conversation was deleted. Its messages are hidden, and still stored. */
    CONVERSATION_DELETED,
    /** The conversation was erased, with all its messages. */
    CONVERSATION_ERASED
  }
}
