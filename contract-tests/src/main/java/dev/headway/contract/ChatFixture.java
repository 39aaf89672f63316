package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.NewMessages;
import dev.headway.conversations.Posted;
import dev.headway.paging.Listing;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Upload;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Ann's inbox through the probed instance and through a rival. */
abstract class ChatFixture extends Fixture {
  record Message(String author, String text) {}

  static final ConversationAttribute<Integer> UNREAD =
      ConversationAttribute.of("unread", Integer.class, 0);

  static final RecordKey CHAT = RecordKey.conversation("c1");

  Conversations<Message> conversations;
  Inbox<Message> inbox;
  Inbox<Message> elsewhere;

  ChatFixture(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void openInbox() {
    conversations = headway.conversations(Message.class);

    inbox = conversations.of("ann");
    elsewhere = another().conversations(Message.class).of("ann");
  }

  static Message say(String text) {
    return new Message("ann", text);
  }

  Conversation stored(String id) {
    return elsewhere.get(id).orElseThrow();
  }

  List<String> texts(String id) {
    return elsewhere.messages(id).stream()
        .map(posted -> posted.message().map(Message::text).orElse("(erased)"))
        .toList();
  }

  static void assertLists(Listing<Conversation> list, String... ids) {
    eventually(() -> assertThat(list.stream().map(Conversation::id)).containsExactly(ids));
  }

  /** Posts these to "c1". */
  void post(String... texts) {
    Stream.of(texts).forEach(text -> inbox.post("c1", say(text)));
  }

  static NewMessages<Message> together(String... texts) {
    return NewMessages.of(Stream.of(texts).map(ChatFixture::say).toList());
  }

  static List<Long> numbersOf(Listing<Posted<Message>> messages) {
    return messages.stream().map(Posted::number).toList();
  }

  /** Returns the items of the messages of "c1", whatever its head shows. */
  List<StoredMessage> items() {
    return all(
        (Long next) ->
            storage
                .conversations()
                .messages(CHAT, next == null ? 1 : next, Long.MAX_VALUE, 100, TIMEOUT));
  }

  /** Returns the uploads of "c1". */
  List<Upload> uploads() {
    Function<String, Optional<Upload>> next =
        after -> storage.conversations().nextUpload(CHAT, after, TIMEOUT);
    return Stream.iterate(
            next.apply(""), Optional::isPresent, upload -> next.apply(upload.orElseThrow().id()))
        .map(Optional::orElseThrow)
        .toList();
  }

  /** Returns text that no item holds. It compresses well, which keeps tests on a server quick. */
  static String large(String start) {
    return start + "x".repeat(450_000);
  }

  static List<Finding.Problem> problems(List<Finding> findings) {
    return findings.stream().map(Finding::problem).toList();
  }
}
