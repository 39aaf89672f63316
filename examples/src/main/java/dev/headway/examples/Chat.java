package dev.headway.examples;

import dev.headway.Headway;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Posted;
import dev.headway.records.WriteOptions;
import java.util.List;
import java.util.function.Consumer;

/** An inbox with an unread count, an edited reply and a document. */
final class Chat {
  record Message(String author, String text) {}

  record Plan(List<String> stops) {}

  static final ConversationAttribute<Integer> UNREAD =
      ConversationAttribute.of("unread", Integer.class, 0);

  private Chat() {}

  static void run(Headway headway, Consumer<String> out) {
    Inbox<Message> inbox = headway.conversations(Message.class).of("ann");
    headway.ensureTable();
    inbox.start("c1", "Trip plans");
    inbox.post("c1", new Message("ann", "Where to?"), WriteOptions.requestId("client-1"));
    Posted<Message> reply =
        inbox.post("c1", new Message("bob", "Lisbon"), UNREAD.change(count -> count + 1));
    inbox.edit(
        "c1", reply.number(), message -> new Message("bob", message.text() + ", then Porto"));
    inbox.artifacts("c1", Plan.class).put("route", new Plan(List.of("Lisbon", "Porto")));

    for (Conversation chat : inbox.recent().page(20).items()) {
      out.accept("chat: " + chat.title() + ": " + chat.preview() + " (" + chat.get(UNREAD) + ")");
    }
    out.accept("chat: " + inbox.messages("c1").after(1).page(50).items().size() + " new since 1");
  }
}
