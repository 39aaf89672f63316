package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.WriteCall;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.MessageChanges;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.Posted;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.StreamEndedException;
import dev.headway.port.RecordKey;
import dev.headway.records.WriteOptions;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Messages that are streamed, and the pollers that follow a conversation. */
abstract class StreamContract extends ChatFixture {
  StreamContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void startConversation() {
    inbox.start("c1", "Trip");
  }

  @Test
  void readersSeeAReplyGrowAndTheLastCheckpointStays() {
    try (MessageStream<Message> reply = inbox.stream("c1", ChatFixture::say)) {
      assertThat(elsewhere.message("c1", 1)).contains(reply.started());
      reply.append("Lis");
      eventually(() -> assertThat(texts("c1")).containsExactly("Lis"));
      reply.append("bon \ud83d");
      reply.flush();
      assertThat(texts("c1")).containsExactly("Lisbon ");
      reply.append("\ude00");
    }

    assertThat(elsewhere.message("c1", 1))
        .contains(new Posted<>(1, NOON, 1, Optional.of(say("Lisbon 😀")), false, false));
  }

  @Test
  void aCheckpointWritesTheItemThatOnlyTheHeadHas() {
    probe.once(WriteCall.class, call -> List.of());
    MessageStream<Message> reply = inbox.stream("c1", ChatFixture::say);
    reply.append("a");

    reply.flush();

    assertThat(texts("c1")).containsExactly("a");
  }

  @Test
  @NeedsTransactions
  void finishingStoresEveryTokenOnceWithThePreviewAndTheAttributes() {
    MessageStream<Message> reply = inbox.stream("c1", ChatFixture::say);
    Stream.of("Lis", "bon").forEach(reply::append);
    loseNextReply(() -> {});

    Posted<Message> posted = reply.finish(UNREAD.change(count -> count + 1));

    assertThat(posted).isEqualTo(new Posted<>(1, NOON, 2, Optional.of(say("Lisbon")), true, false));
    assertThat(elsewhere.message("c1", 1)).contains(posted);
    assertThat(stored("c1"))
        .extracting(Conversation::preview, chat -> chat.get(UNREAD))
        .containsExactly("Lisbon", 1);
    for (Runnable call : List.<Runnable>of(() -> reply.append("x"), reply::flush, reply::finish)) {
      assertThatThrownBy(call::run)
          .isInstanceOf(StreamEndedException.class)
          .hasMessageContaining("finished");
    }
  }

  @Test
  @NeedsTransactions
  void aStreamBringsNothingBackThatOthersHaveFinishedErasedOrDropped() {
    Map<String, Consumer<String>> ends = new LinkedHashMap<>();
    ends.put(
        "finished",
        id ->
            LongStream.of(1, 2)
                .forEach(number -> elsewhere.edit(id, number, message -> say("theirs"))));
    ends.put(
        "erased", id -> LongStream.of(1, 2).forEach(number -> elsewhere.eraseMessage(id, number)));
    ends.put("dropped", id -> elsewhere.clear(id));
    ends.put("gone", id -> elsewhere.erase(id));
    ends.forEach(
        (reason, end) -> {
          inbox.start(reason, "");
          MessageStream<Message> flushing = inbox.stream(reason, ChatFixture::say);
          MessageStream<Message> finishing = inbox.stream(reason, ChatFixture::say);
          headway.flush();
          end.accept(reason);
          flushing.append("secret");

          assertThatThrownBy(flushing::flush)
              .isInstanceOf(StreamEndedException.class)
              .hasMessageContaining("because")
              .hasMessageContaining(reason);
          assertThatThrownBy(() -> flushing.append("more"))
              .isInstanceOf(StreamEndedException.class);
          assertThatThrownBy(() -> finishing.finishWith(say("secret")))
              .isInstanceOf(StreamEndedException.class);
          RecordKey key = RecordKey.conversation(reason);
          assertThat(
                  storage.versions().head(key, TIMEOUT)
                      + ""
                      + storage.conversations().messages(key, 1, 9, 9, TIMEOUT))
              .doesNotContain("secret");
        });
  }

  @Test
  @NeedsTransactions
  void aRepeatedRequestIdTakesAnUnfinishedMessageFromItsStreamHoweverLate() {
    MessageStream<Message> first =
        inbox.stream("c1", ChatFixture::say, WriteOptions.requestId("r1"));
    first.append("a first try");
    first.flush();
    now = NOON.plusSeconds(7200);
    Poller poller = new Poller();
    poller.poll();

    MessageStream<Message> again =
        elsewhere.stream("c1", ChatFixture::say, WriteOptions.requestId("r1"));

    assertThat(again.started())
        .isEqualTo(new Posted<>(1, NOON, 2, Optional.of(say("")), false, true));
    assertThat(poller.poll()).containsExactly(1L);
    again.append("anew");
    again.flush();
    assertThatThrownBy(first::finish)
        .isInstanceOf(StreamEndedException.class)
        .hasMessageContaining("taken it over");
    assertThat(poller.poll()).containsExactly(1L);
    assertThat(again.finish().message()).contains(say("anew"));
    assertThat(
            inbox.stream("c1", ChatFixture::say, WriteOptions.requestId("r1")).started().finished())
        .isTrue();
    assertThatThrownBy(() -> conversations.of("bob").stream("c1", ChatFixture::say))
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  @NeedsTransactions
  void thePreviewStaysUntilTheReplyIsFinishedWhateverItsClock() {
    post("question");
    now = NOON.minusMillis(50);
    MessageStream<Message> reply = inbox.stream("c1", ChatFixture::say);
    assertThat(stored("c1").preview()).isEqualTo("question");

    reply.finishWith(say("answer"));

    assertThat(stored("c1").preview()).isEqualTo("answer");
  }

  @Test
  @NeedsTransactions
  void aPollerLearnsOfNewGrowingEditedErasedAndDroppedMessages() {
    Poller poller = new Poller();
    post("one", "two");
    assertThat(poller.poll()).containsExactly(1L, 2L);
    assertThat(poller.poll()).isEmpty();
    MessageStream<Message> reply = inbox.stream("c1", ChatFixture::say);
    post("four");
    assertThat(poller.poll()).containsExactly(3L, 4L);
    assertThat(poller.poll()).isEmpty();

    reply.append("thr");
    reply.flush();
    assertThat(poller.poll()).containsExactly(3L);
    inbox.edit("c1", 1, message -> say("edited"));
    reply.finishWith(say("three"));
    assertThat(poller.poll()).containsExactly(1L, 3L);
    inbox.eraseMessage("c1", 2);
    inbox.dropAfter("c1", 3);
    post("five");
    assertThat(poller.poll()).containsExactly(2L, 5L);
    inbox.clear("c1");
    assertThat(poller.poll()).isEmpty();
  }

  @Test
  @NeedsTransactions
  void aPollerThatHasMissedTooManyChangesGetsEverythingAgain() {
    Poller poller = new Poller();
    inbox.postAll("c1", together(Collections.nCopies(18, "a").toArray(String[]::new)));
    poller.poll();

    LongStream.rangeClosed(2, 18).forEach(number -> inbox.edit("c1", number, message -> say("b")));

    assertThat(poller.poll()).isEqualTo(range(1, 18));
  }

  @Test
  void aPollKeepsToItsListAndItsOwner() {
    post("one", "two");
    MessageChanges<Message> changes = inbox.messages("c1").after(1).poll(null);

    assertThat(changes.messages()).extracting(Posted::number).containsExactly(2L);
    assertThat(changes.keepThrough()).isEqualTo(1);
    assertThatThrownBy(() -> inbox.messages("c1").poll(changes.cursor()))
        .isInstanceOf(InvalidCursorException.class);
    assertThatThrownBy(() -> conversations.of("bob").messages("c1").after(1).poll(changes.cursor()))
        .isInstanceOf(NotFoundException.class);
  }

  /** Keeps a copy of "c1", as a browser would. */
  private final class Poller {
    private final NavigableMap<Long, Posted<Message>> copy = new TreeMap<>();
    private String cursor = "";

    /** Returns the numbers that it was given, once its copy is right. */
    List<Long> poll() {
      MessageChanges<Message> changes = elsewhere.messages("c1").poll(cursor);
      cursor = changes.cursor();
      copy.tailMap(changes.keepThrough(), false).clear();
      changes.messages().forEach(posted -> copy.put(posted.number(), posted));
      assertThat(changes.more()).isFalse();
      assertThat(copy.values())
          .containsExactlyElementsOf(elsewhere.messages("c1").stream().toList());
      return changes.messages().stream().map(Posted::number).toList();
    }
  }
}
