package dev.headway.conversations;

import dev.headway.state.Attributes;

/** A change of a conversation's attributes. {@link ConversationAttribute} makes it. */
@FunctionalInterface
public interface AttributeChange {
  /** Returns the attributes after the change. */
  Attributes applyTo(Attributes attributes);

  /**
   * The same, in the form that the library calls.
   *
   * @param lastMessage the number of the conversation's last message, those of the same post
   *     included; 0 if there is none
   */
  default Attributes applyTo(Attributes attributes, long lastMessage) {
    return applyTo(attributes);
  }
}
