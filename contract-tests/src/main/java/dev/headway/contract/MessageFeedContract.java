package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.conversations.ConversationChange;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.NewMessages;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The change feed of conversations. */
abstract class MessageFeedContract extends FeedFixture {
  private Conversations<String> conversations;
  private Inbox<String> inbox;

  MessageFeedContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void start() {
    conversations = headway.conversations(String.class);
    inbox = conversations.of("ann");
    inbox.start("c1", "Trip");
  }

  @Test
  @NeedsTransactions
  void eachPostEditErasureAndDropComesInOrder() {
    List<ConversationChange<String>> changes = new CopyOnWriteArrayList<>();
    headway.follow("f", conversations.onChange(changes::add), QUICKLY);
    List<Runnable> writes =
        List.of(
            () -> inbox.post("c1", "one"),
            () -> inbox.post("c1", ChatFixture.large("two")),
            () -> inbox.edit("c1", 1, text -> "edited"),
            () -> inbox.eraseMessage("c1", 1),
            () -> inbox.dropAfter("c1", 1),
            () -> inbox.stream("c1", text -> text),
            () -> inbox.delete("c1"),
            () -> inbox.erase("c1"));
    inbox.rename("c1", "No change");
    inbox.touch("c1");
    inbox.artifacts("c1", String.class).update("plan", draft -> "no change");
    for (int i = 0; i < writes.size(); i++) {
      int count = i + 1;
      writes.get(i).run();
      eventually(() -> assertThat(changes).hasSize(count));
    }

    assertThat(changes)
        .allMatch(change -> change.conversationId().equals("c1") && change.owner().equals("ann"))
        .map(MessageFeedContract::describe)
        .containsExactly(
            "POSTED 1 r1 one",
            "POSTED 2 r1 twoxxx",
            "EDITED 1 r2 edited",
            "ERASED 1 r3 -",
            "DROPPED 2",
            "POSTED 3 r1 ",
            "CONVERSATION_DELETED 0",
            "CONVERSATION_ERASED 0");
    assertThat(changes).map(ConversationChange::changeId).doesNotHaveDuplicates();
  }

  @Test
  @NeedsTransactions
  void aFollowerThatIsBehindGetsEveryEditWithTheMessageAsItIsNow() {
    MessageStream<String> reply = inbox.stream("c1", text -> text);
    reply.append("part");
    reply.flush();
    reply.finish();
    inbox.edit("c1", 1, text -> "last");
    inbox.postAll("c1", NewMessages.of(List.of(ChatFixture.large("dropped"), "too")));
    inbox.edit("c1", 3, text -> "never seen");
    inbox.dropAfter("c1", 1);

    List<ConversationChange<String>> changes = changes(conversations::onChange);

    assertThat(changes)
        .map(change -> change.kind() + " " + change.number() + "-" + change.lastNumber())
        .containsExactly(
            "POSTED 1-1",
            "EDITED 1-1",
            "EDITED 1-1",
            "POSTED 2-2",
            "POSTED 3-3",
            "EDITED 3-3",
            "DROPPED 2-3");
    assertThat(Stream.of(1, 2, 3, 5).map(changes::get))
        .map(MessageFeedContract::describe)
        .containsExactly("EDITED 1 r3 last", "EDITED 1 r3 last", "POSTED 2", "EDITED 3");
    assertThat(changes).map(ConversationChange::changeId).doesNotHaveDuplicates();
  }

  @Test
  @NeedsTransactions
  void aReplayShowsConversationsAsTheyAreAndBringsNothingErasedBack() {
    inbox.post("c1", "kept");
    Stream.of("deleted", "erased").forEach(id -> inbox.start(id, ""));
    Runnable meanwhile =
        () -> {
          Stream.of("c1", "c1", "deleted", "erased").forEach(id -> inbox.post(id, "secret"));
          inbox.eraseMessage("c1", 2);
          inbox.dropAfter("c1", 2);
          inbox.delete("deleted");
          inbox.erase("erased");
        };

    assertThat(follow("f", replaying(meanwhile), conversations::onChange))
        .allMatch(ConversationChange::replayed)
        .map(change -> change.conversationId() + " " + change.owner() + " " + describe(change))
        .containsExactlyInAnyOrder(
            "c1 ann POSTED 1 r1 kept",
            "c1 ann POSTED 2 r2 -",
            "c1 ann ERASED 2 r2 -",
            "c1 ann DROPPED 3",
            "deleted ann CONVERSATION_DELETED 0",
            "erased  CONVERSATION_ERASED 0");
  }

  private static String describe(ConversationChange<String> change) {
    return change.kind()
        + " "
        + change.number()
        + change
            .message()
            .map(
                posted ->
                    " r"
                        + posted.revision()
                        + " "
                        + posted
                            .message()
                            .map(text -> text.substring(0, Math.min(6, text.length())))
                            .orElse("-"))
            .orElse("");
  }
}
