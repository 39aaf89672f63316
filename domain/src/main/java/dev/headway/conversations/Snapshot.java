package dev.headway.conversations;

import java.util.OptionalLong;

/**
 * A conversation and its messages, from one read of the conversation.
 *
 * @param conversation as it was read
 * @param messages those that it had then. For a second, their pages take no further read of the
 *     conversation; after that they are like {@link Inbox#messages}
 * @param lastChange stays the same while no finished message is edited, erased or dropped, so it
 *     tells whether a copy of one still holds. It is empty once any may have expired
 * @param <M> the messages' type
 */
public record Snapshot<M>(
    Conversation conversation, Messages<M> messages, OptionalLong lastChange) {}
