package dev.headway.examples;

import dev.headway.Headway;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.MessageChanges;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.Posted;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A small AI chat. Its model is a script, so it needs no key. */
final class Assistant {
  record Message(String role, String text) {}

  private static final String CHAT = "trip";

  private final Inbox<Message> inbox;
  private final NavigableMap<Long, Posted<Message>> shown = new TreeMap<>();
  private @Nullable String cursor;

  private Assistant(Inbox<Message> inbox) {
    this.inbox = inbox;
  }

  static void run(Headway headway, Consumer<String> out) {
    Conversations<Message> conversations =
        headway.conversations(
            Message.class, ConversationOptions.<Message>defaults().keepFor(Duration.ofDays(90)));
    headway.ensureTable();
    Inbox<Message> inbox = conversations.of("cid");
    Assistant assistant = new Assistant(inbox);
    inbox.start(CHAT, "A weekend away");

    Posted<Message> question = inbox.post(CHAT, new Message("user", "Where to?"));
    assistant.answer(List.of("Try", " Lisbon", "."));
    out.accept("assistant: " + assistant.refresh());

    inbox.dropAfter(CHAT, question.number());
    assistant.answer(List.of("Or", " Porto", "."));
    out.accept("assistant: " + assistant.refresh());

    out.accept("assistant: erased " + inbox.eraseAll());
  }

  private void answer(List<String> tokens) {
    try (MessageStream<Message> reply =
        inbox.stream(CHAT, text -> new Message("assistant", text))) {
      tokens.forEach(reply::append);
      reply.finish();
    }
  }

  /** Does what a browser's request for news would, on any instance. */
  private String refresh() {
    MessageChanges<Message> changes = inbox.messages(CHAT).poll(cursor);
    shown.tailMap(changes.keepThrough(), false).clear();
    changes.messages().forEach(posted -> shown.put(posted.number(), posted));
    cursor = changes.cursor();

    return shown.values().stream()
        .flatMap(posted -> posted.message().stream())
        .map(Message::text)
        .collect(Collectors.joining(" "));
  }
}
