package dev.headway.engine.conversations;

import dev.headway.contract.PortCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.engine.Rig;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Starts with Ann's empty conversation "c1", through this instance and through another. */
abstract class ChatRig extends Rig {
  static final RecordKey CHAT = RecordKey.conversation("c1");
  static final String LARGE = "x".repeat(450_000);

  Conversations<String> conversations;
  Inbox<String> inbox;
  Inbox<String> elsewhere;

  @BeforeEach
  void startConversation() {
    conversations = headway.conversations(String.class);
    inbox = conversations.of("ann");
    elsewhere = other.conversations(String.class).of("ann");
    inbox.start("c1", "");
    settle();
  }

  /** Posts these, and lets their items be written. */
  void post(String... texts) {
    Stream.of(texts).forEach(text -> inbox.post("c1", text));
    settle();
  }

  /** Returns Ann's inbox with a retention of a day. */
  Inbox<String> keptForADay() {
    return headway
        .conversations(
            String.class, ConversationOptions.<String>defaults().keepFor(Duration.ofDays(1)))
        .of("ann");
  }

  /** Leaves what is written from now on without its items, until {@link #heal}. */
  void refuseItems() {
    always(WriteCall.class, throwing(new StoreRejectedException("denied", null)));
  }

  void deleteMessageItem(long number) {
    store.delete(List.of(new ItemId.OfMessage(CHAT, number)), ANY);
  }

  List<StoredMessage> messageItems() {
    return memory.conversations().messages(CHAT, 1, Long.MAX_VALUE, 1000, ANY).items();
  }

  Summary summary() {
    return new Summary(store.head(CHAT, ANY).state());
  }

  List<String> texts() {
    return inbox.messages("c1").stream()
        .map(posted -> posted.message().orElse("(erased)"))
        .toList();
  }

  String preview() {
    return inbox.get("c1").orElseThrow().preview();
  }

  /** Returns the methods of the requests, as in "heads". */
  @SafeVarargs
  @SuppressWarnings("varargs")
  final List<String> methods(Class<? extends PortCall<?>>... wanted) {
    return requests(wanted).stream().map(request -> request.split("[ @]", -1)[0]).toList();
  }
}
