package dev.headway.port;

import dev.headway.state.Attributes;

/**
 * A conversation as a list shows it, which may be a moment behind.
 *
 * @param key the conversation
 * @param sort text that sorts in the order of the last activity
 * @param position where to go on after it; only the adapter looks inside
 * @param summary its summary
 */
public record ListedConversation(RecordKey key, String sort, Attributes position, Summary summary)
    implements IndexRow {}
