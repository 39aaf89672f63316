package dev.headway.conversations;

/**
 * A conversation and its messages, from one read of the conversation.
 *
 * @param conversation as it was read
 * @param messages those that it had then. For a second, their pages take no further read of the
 *     conversation; after that they are like {@link Inbox#messages}
 * @param <M> the messages' type
 */
public record Snapshot<M>(Conversation conversation, Messages<M> messages) {}
