package dev.headway.conversations;

import dev.headway.state.Attributes;
import java.time.Instant;

/**
 * A conversation as a list shows it.
 *
 * @param id unique among all owners, and never reused
 * @param owner whose it is
 * @param title may be empty
 * @param preview the start of its most recent message; empty if there is none, or that is erased
 * @param messageCount the number of its last message, or 0 if it has none. Erased and dropped ones
 *     below that count
 * @param lastActivity in whole milliseconds; the epoch if other code left none
 * @param archived whether it is in the archive and not the inbox
 * @param attributes the application's own, as they are stored
 */
public record Conversation(
    String id,
    String owner,
    String title,
    String preview,
    long messageCount,
    Instant lastActivity,
    boolean archived,
    Attributes attributes) {

  /** Returns the value of one of the application's attributes. */
  public <A> A get(ConversationAttribute<A> attribute) {
    return attribute.read(id, attributes);
  }
}
