package dev.headway.chatmemory;

import dev.headway.conversations.Conversation;
import java.util.List;

/**
 * A memory's window at one moment.
 *
 * @param id its conversation's
 * @param titled whether that has a title
 * @param last the number of that conversation's last message
 * @param checked see {@link WindowMark#checked}
 * @param mark as it is stored, which is behind {@code messages} if the transcript has changed since
 */
record Window<M>(
    String id,
    boolean titled,
    long last,
    long checked,
    WindowMark mark,
    List<Numbered<M>> messages) {
  /** Returns a copy that holds only what an add needs. */
  Window<M> outline(Framework<M> framework) {
    List<Numbered<M>> outlines =
        messages.stream()
            .map(
                each ->
                    framework.role(each.message()) == Framework.Role.SYSTEM
                        ? each
                        : new Numbered<>(
                            each.number(), framework.outline(each.message()), each.finished()))
            .toList();
    return new Window<>(id, titled, last, checked, mark, outlines);
  }

  /** Returns whether this is what the conversation has stored, with no message left out. */
  boolean matches(Conversation conversation) {
    return id.equals(conversation.id())
        && last == conversation.messageCount()
        && mark.equals(WindowMark.of(conversation))
        && messages.size() == mark.numbers().size();
  }
}
