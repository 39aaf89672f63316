package dev.headway.conversations;

import java.util.List;

/**
 * What has become of a conversation's messages since the last {@linkplain Messages#poll poll}. To
 * follow it, remove the messages above {@code keepThrough}, and then put each of {@code messages}
 * in the place of its number.
 *
 * @param keepThrough the highest number to keep of what earlier polls gave
 * @param messages those that are new, edited, erased or have grown, in ascending order. One may
 *     come again unchanged
 * @param cursor opaque, URL-safe text for the next poll
 * @param more whether the next poll has something already
 * @param <M> the messages' type
 */
public record MessageChanges<M>(
    long keepThrough, List<Posted<M>> messages, String cursor, boolean more) {
  /** Copies the messages. */
  public MessageChanges {
    messages = List.copyOf(messages);
  }
}
