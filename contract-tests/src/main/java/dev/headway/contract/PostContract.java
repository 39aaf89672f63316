package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headway.Headway;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.LastMessageMismatchException;
import dev.headway.conversations.NewMessages;
import dev.headway.conversations.Posted;
import dev.headway.conversations.Snapshot;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.RequestIdException;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.records.Fate;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Posts that the head carries, several messages at once, and imports. */
abstract class PostContract extends ChatFixture {
  PostContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void startConversation() {
    inbox.start("c1", "Trip");
  }

  @Test
  void aPostIsReadWhileItHasNoItemAndGetsOneFromTheNextWriter() {
    probe.cut(WriteCall.class);
    post("one", "two");

    assertThat(texts("c1")).containsExactly("one", "two");
    Headway next = another();
    next.conversations(Message.class).of("ann").post("c1", say("three"));
    next.flush();
    assertThat(items()).extracting(StoredMessage::number).containsExactly(1L, 2L, 3L);
  }

  @Test
  @NeedsTransactions
  void aLateItemUndoesNoEditOrErase() {
    probe.cut(WriteCall.class);
    post("first", "secret");
    List<StoredMessage> carried = storage.versions().head(CHAT, TIMEOUT).carriedMessages();
    elsewhere.edit("c1", 1, message -> say("edited"));
    elsewhere.eraseMessage("c1", 2);

    carried.forEach(late -> storage.versions().write(List.of(late), TIMEOUT));
    probe.heal();
    headway.flush();

    assertThat(texts("c1")).containsExactly("edited", "(erased)");
    assertThat(storage.versions().head(CHAT, TIMEOUT).toString() + items())
        .doesNotContain("secret");
  }

  @Test
  void aLostReplyPostsOnceWhileARivalsPostHasNoItem() {
    probe.once(
        CommitCall.class,
        real -> {
          elsewhere.post("c1", say("rival"));
          elsewhere.rename("c1", "moved on");
          return LOST;
        });
    loseNextReply(() -> {});

    post("mine");

    assertThat(texts("c1")).containsExactly("rival", "mine");
  }

  @Test
  void severalMessagesArePostedTogetherAndOnce() {
    ConversationAttribute<Long> read = ConversationAttribute.of("read", Long.class, 0L);
    post("question");
    loseNextReply(() -> elsewhere.post("c1", say("next")));
    WriteOptions once = WriteOptions.requestId("r1");

    List<Posted<Message>> posted =
        inbox.postAll(
            "c1",
            together("call", "result").expectingLast(1),
            once,
            read.changeWithLast((before, last) -> last));

    assertThat(posted).extracting(Posted::number).containsExactly(2L, 3L);
    assertThat(elsewhere.postAll("c1", together("call", "result").expectingLast(1), once))
        .extracting(Posted::number, Posted::replay)
        .containsExactly(tuple(2L, true), tuple(3L, true));
    assertThatThrownBy(() -> inbox.postAll("c1", together("call"), once))
        .isInstanceOf(RequestIdException.class);
    assertThat(texts("c1")).containsExactly("question", "call", "result", "next");
    assertThat(stored("c1").get(read)).isEqualTo(3);
  }

  @Test
  void anUnexpectedLastMessageRefusesAllAndARequestIdRemembersIt() {
    inbox.postAll("c1", together("first").expectingLast(0));
    elsewhere.post("c1", say("theirs"));
    WriteOptions once = WriteOptions.requestId("r1");

    for (long expected : List.of(1L, 2L)) {
      assertThatThrownBy(
              () -> inbox.postAll("c1", together("a", "b").expectingLast(expected), once))
          .isInstanceOfSatisfying(
              LastMessageMismatchException.class, e -> assertThat(e.last()).isEqualTo(2));
    }
    assertThat(texts("c1")).containsExactly("first", "theirs");
  }

  @Test
  void oneBadMessageStopsThemAll() {
    for (Runnable call :
        List.<Runnable>of(
            () -> inbox.postAll("c1", together("fine", "x".repeat(4_200_000))),
            () ->
                inbox.postAll(
                    "c1",
                    together(Collections.nCopies(10, "x".repeat(390_000)).toArray(String[]::new))),
            () ->
                inbox.postAll(
                    "c1", together("a", "b").withTimes(List.of(NOON, NOON.plusSeconds(301)))),
            () -> inbox.postAll("c1", together("a").withTimes(List.of(Instant.MIN))),
            () -> together("a", "b").withTimes(List.of(NOON)),
            () -> together(new String[0]),
            () -> together(Collections.nCopies(91, "").toArray(String[]::new)),
            () -> together("a").expectingLast(-1))) {
      assertThatThrownBy(call::run).isInstanceOf(InvalidInputException.class);
    }
    assertThat(texts("c1")).isEmpty();
  }

  @Test
  void theMostMessagesFitOnePostWithARequestId() {
    String[] texts =
        IntStream.range(0, NewMessages.MAX).mapToObj(Integer::toString).toArray(String[]::new);

    inbox.postAll("c1", together(texts), WriteOptions.requestId("r1"));

    assertThat(texts("c1")).containsExactly(texts);
  }

  @Test
  void anImportKeepsItsTimesAndItsPlaceInTheInbox() {
    Instant then = NOON.minus(Duration.ofDays(400));
    inbox.startAt("old", "Imported", then);

    inbox.postAll(
        "old",
        together("a", "b").withTimes(List.of(then.plusNanos(1_000_999), then.plusSeconds(5))));

    assertThat(elsewhere.messages("old").stream().map(Posted::time))
        .containsExactly(then.plusMillis(1), then.plusSeconds(5));
    assertThat(stored("old"))
        .extracting(Conversation::lastActivity, Conversation::preview)
        .containsExactly(then.plusSeconds(5), "b");
    assertLists(inbox.recent(), "c1", "old");
  }

  @Test
  void aSnapshotHasTheMessagesOfItsMoment() {
    post("a", "b", "c");

    Snapshot<Message> snapshot = inbox.snapshot("c1").orElseThrow();
    elsewhere.post("c1", say("later"));

    assertThat(snapshot.conversation().messageCount()).isEqualTo(3);
    assertThat(numbersOf(snapshot.messages())).containsExactly(1L, 2L, 3L);
    assertThat(numbersOf(snapshot.messages().after(1).before(3))).containsExactly(2L);
    assertThat(conversations.of("bob").snapshot("c1")).isEmpty();
    assertThat(Stream.of("c1", "c2").map(conversations.of("bob")::isTaken))
        .containsExactly(true, false);
  }

  @Test
  void aReceiptExpiresAfterAWeekAndItsTicketThenStaysUnknown() {
    loseNextReply(() -> probe.cut(CommitCall.class));
    Inbox<Message> hurried =
        open(Headway.builder(probe.storage()), SHORT).conversations(Message.class).of("ann");
    String ticket = unknown(() -> hurried.rename("c1", "renamed"));
    Headway next = another();
    for (String title : List.of("second", "third")) {
      next.conversations(Message.class).of("ann").rename("c1", title);
      next.flush();
    }
    assertThat(elsewhere.settle(ticket)).isEqualTo(new Fate.Applied<>(0L));

    StoredVersion receipt = storage.versions().version(CHAT, 2, TIMEOUT).orElseThrow();
    storage.versions().delete(List.of(receipt.id()), TIMEOUT);

    assertThat(receipt.expiresAt()).isEqualTo(NOON.plus(Duration.ofDays(7)).getEpochSecond());
    assertThatThrownBy(() -> elsewhere.settle(ticket)).isInstanceOf(OutcomeUnknownException.class);
  }
}
