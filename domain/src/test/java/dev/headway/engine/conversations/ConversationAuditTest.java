package dev.headway.engine.conversations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.contract.PortCall.MissingCall;
import dev.headway.conversations.NewMessages;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the check of a conversation finds, and what it takes for no damage. */
class ConversationAuditTest extends ChatRig {
  @Test
  void messagesWithoutAHeadAreOrphansForEveryCheck() {
    store.write(
        List.of(
            new StoredMessage(
                RecordKey.conversation("lost"),
                1,
                NOON,
                1,
                "any",
                new StoredMessage.Link(0, 0),
                0,
                1,
                0,
                Attributes.EMPTY)),
        ANY);

    assertThat(audit())
        .map(Finding::id, Finding::problem)
        .containsExactly(tuple("lost", Finding.Problem.ORPHANED));
    assertThat(conversations.verifyIndexes(ScanOptions.defaults()).findings()).isEqualTo(audit());
  }

  @Test
  void aMessageThatOnlyTheHeadHasIsNoGapAndHasItsItemWhenAMendReturns() {
    refuseItems();
    post("a", "b");
    heal();

    assertThat(audit())
        .containsExactly(
            new Finding(
                "c1",
                Finding.Problem.UNWRITTEN,
                "2 carried messages, receipts or request ids have no item",
                false));
    assertThat(elsewhere.mend("c1")).singleElement().matches(Finding::mended);
    assertThat(messageItems()).hasSize(2);
  }

  @Test
  void aGapBelowTheMessagesThatOnlyTheHeadHasIsFound() {
    post("a", "b");
    refuseItems();
    post("c", "d");
    deleteMessageItem(2);

    assertThat(audit())
        .map(Finding::problem)
        .containsExactly(Finding.Problem.UNWRITTEN, Finding.Problem.GAP);
  }

  @Test
  void aMessageThatTheStoreTakesForMissingIsLookedFor() {
    post("a");
    always(MissingCall.class, call -> call.args().entries());

    assertThat(audit()).isEmpty();
  }

  @Test
  void aReceiptNeedsItsItemOnlyUntilItExpires() {
    refuseItems();
    inbox.rename("c1", "Trip");

    assertThat(audit()).map(Finding::problem).containsExactly(Finding.Problem.UNWRITTEN);
    now = NOON.plus(Duration.ofDays(7));
    assertThat(audit()).isEmpty();
  }

  @Test
  void aMendKeepsTheMessagesBelowAGap() {
    Stream.of("a", "b", "c", "d", "e").forEach(text -> elsewhere.post("c1", text));
    deleteMessageItem(2);
    deleteMessageItem(4);

    assertThat(inbox.mend("c1"))
        .containsExactly(
            new Finding("c1", Finding.Problem.GAP, "messages are missing in 2 places", false));
    assertThat(messageItems()).map(StoredMessage::number).containsExactly(1L, 3L, 5L);
  }

  @Test
  void aMessageThatWasOnlyStillToAppearIsNoGap() {
    post("a", "b", "c");
    once(
        MessagesCall.class,
        call ->
            new Slice<>(
                call.proceed().items().stream().filter(item -> item.number() != 2).toList(), null));

    assertThat(audit()).isEmpty();
  }

  @Test
  void aConversationWithoutMessagesIsNotAskedForAny() {
    assertThat(audit()).isEmpty();
    assertThat(requests(MessagesCall.class)).isEmpty();
  }

  @Test
  void aScanCountsMessagesAndWhatTheHeadCarriesTowardsItsRate() {
    elsewhere.start("last", "");
    post("first");
    long before = secondsAtAnItemASecond();

    post("a");
    post("b");
    assertThat(secondsAtAnItemASecond() - before).as("two more items").isEqualTo(2);

    inbox.postAll("c1", NewMessages.of(List.of("c", "d", "e")));
    assertThat(secondsAtAnItemASecond() - before).as("five, and two more carried").isEqualTo(7);
  }

  private long secondsAtAnItemASecond() {
    settle();
    latency = 0;
    assertThat(conversations.audit(ScanOptions.defaults().withItemsPerSecond(1)).findings())
        .isEmpty();
    return millis() / 1000;
  }

  private List<Finding> audit() {
    return conversations.audit(ScanOptions.defaults()).findings();
  }
}
