package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.NewMessages;
import dev.headway.port.Head;
import dev.headway.port.StoredMessage;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a drop of messages reads and writes, and how many dropped ranges a head names. */
class DropTest extends ChatRig {
  private static final ConversationAttribute<Integer> UNREAD =
      ConversationAttribute.of("unread", Integer.class, 0);

  @AfterEach
  void letLateDeletionsEnd() {
    settle();
  }

  @Test
  void aDropReadsTheHeadAndTheLastMessageThatStaysAndThenCommitsOnce() {
    Stream.of("a", "b", "c").forEach(text -> elsewhere.post("c1", text));

    inbox.dropAfter("c1", 2);

    assertThat(methods())
        .startsWith("heads", "messages", "commit")
        .containsOnlyOnce("heads", "commit");
    assertThat(preview()).isEqualTo("b");
  }

  @Test
  void aDropOfNothingReadsNoMessageAndWritesOnlyItsChanges() {
    post("a", "b");

    inbox.dropAfter("c1", 1_000);
    elsewhere.post("c1", "c");
    inbox.dropAfter("c1", 3);
    assertThat(requests(MessagesCall.class, CommitCall.class)).isEmpty();

    inbox.dropAfter("c1", 3, WriteOptions.defaults(), UNREAD.set(7));
    assertThat(inbox.get("c1").orElseThrow().get(UNREAD)).isEqualTo(7);
  }

  @Test
  void aDropThatAPostOvertakesKeepsWhatItWasAskedToKeep() {
    post("a");
    once(
        HeadsCall.class,
        call -> {
          List<Head> read = call.proceed();
          elsewhere.post("c1", "b");
          return read;
        });

    inbox.dropAfter("c1", 1, WriteOptions.defaults(), UNREAD.set(1));

    assertThat(texts()).containsExactly("a");
  }

  @Test
  void aMessageThatStaysKeepsItsPartsAndItsPlaceOnTheHead() {
    refuseItems();
    post(LARGE, LARGE + "y");

    inbox.dropAfter("c1", 1);

    assertThat(texts()).map(String::length).containsExactly(LARGE.length());
    assertThat(conversations.audit(ScanOptions.defaults()).findings())
        .map(Finding::problem)
        .containsExactly(Finding.Problem.UNWRITTEN);
  }

  @Test
  void anErasedMessageGivesNoPreviewWhateverTheFunctionWouldMakeOfIt() {
    record Note(String text) {}
    Inbox<Note> notes =
        headway
            .conversations(
                Note.class,
                ConversationOptions.<Note>defaults().withPreview(note -> "says " + note.text()))
            .of("ann");
    notes.postAll("c1", NewMessages.of(List.of(new Note("a"), new Note("b"))));
    notes.eraseMessage("c1", 1);

    notes.dropAfter("c1", 1);

    assertThat(preview()).isEmpty();
  }

  @Test
  void aHeadNamesSixtyFourRangesWhileItemsMayBeLateAndThenFewerDownToEight() {
    List<Integer> named = new ArrayList<>();
    IntStream.range(0, 66).forEach(i -> keepOneAndDropOne());
    named.add(summary().dropped().ranges().size());
    for (int i = 0; i < 9; i++) {
      now = now.plus(Duration.ofMinutes(20));
      keepOneAndDropOne();
      named.add(summary().dropped().ranges().size());
    }

    assertThat(named).containsExactly(64, 57, 50, 43, 36, 29, 22, 15, 8, 8);
    assertThat(texts()).hasSize(75).containsOnly("kept");
  }

  @Test
  void aLateItemIsDeletedBeforeTheHeadForgetsItsRange() {
    post("kept", "dropped");
    StoredMessage late = messageItems().get(1);
    inbox.dropAfter("c1", 1);
    IntStream.range(0, 7).forEach(i -> keepOneAndDropOne());
    settle();
    store.write(List.of(late), ANY);
    now = now.plus(Duration.ofMinutes(20));

    keepOneAndDropOne();

    assertThat(summary().dropped().contains(2)).isFalse();
    assertThat(messageItems()).doesNotContain(late);
  }

  @Test
  void aDropBelowEarlierOnesMergesTheirRangesAndForgetsNoOther() {
    IntStream.range(0, 8).forEach(i -> keepOneAndDropOne());
    now = now.plus(Duration.ofMinutes(20));

    inbox.dropAfter("c1", 13);

    assertThat(summary().dropped().ranges())
        .hasSize(7)
        .startsWith(new Head.Range(2, 2))
        .endsWith(new Head.Range(14, 16));
  }

  @Test
  void aListStartsAboveTheMessagesThatWereCleared() {
    post("a", "b", "c");
    inbox.clear("c1");
    elsewhere.post("c1", "d");
    settle();

    assertThat(texts()).containsExactly("d");
    assertThat(calls(MessagesCall.class)).map(call -> call.args().first()).containsExactly(4L);
  }

  private void keepOneAndDropOne() {
    inbox.dropAfter(
        "c1", inbox.postAll("c1", NewMessages.of(List.of("kept", "dropped"))).get(0).number());
  }
}
