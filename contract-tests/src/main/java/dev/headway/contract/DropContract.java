package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Messages;
import dev.headway.conversations.Posted;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.port.ItemId;
import dev.headway.port.StoredMessage;
import dev.headway.records.WriteOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Regenerating and clearing. */
abstract class DropContract extends ChatFixture {
  DropContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void startConversation() {
    inbox.start("c1", "Trip");
  }

  @Test
  void droppedMessagesAreGoneAndTheirNumbersAreNotUsedAgain() {
    post("question", "first try", "follow-up");

    elsewhere.dropAfter("c1", 1);

    assertThat(stored("c1"))
        .extracting(Conversation::preview, Conversation::messageCount)
        .containsExactly("question", 1L);
    assertThat(inbox.postAll("c1", together("second try").expectingLast(1)).get(0).number())
        .isEqualTo(4);
    assertThat(texts("c1")).containsExactly("question", "second try");
    assertThat(inbox.message("c1", 2)).isEmpty();
    assertThatThrownBy(() -> inbox.edit("c1", 2, message -> message))
        .isInstanceOf(NotFoundException.class);
    headway.flush();
    eventually(() -> assertThat(items()).extracting(StoredMessage::number).containsExactly(1L, 4L));
  }

  @Test
  void aClearedConversationGoesOn() {
    inbox.post("c1", say("secret"), UNREAD.set(1));
    assertThat(inbox.snapshot("c1").orElseThrow().lastChange()).hasValue(0);

    inbox.clear("c1", UNREAD.set(0));
    inbox.clear("c1");
    headway.flush();

    assertThat(stored("c1"))
        .extracting(
            Conversation::title,
            Conversation::preview,
            Conversation::messageCount,
            chat -> chat.get(UNREAD))
        .containsExactly("Trip", "", 0L, 0);
    assertThat(storage.versions().head(CHAT, TIMEOUT).toString() + items())
        .doesNotContain("secret");
    post("again");
    assertThat(inbox.snapshot("c1").orElseThrow().lastChange()).hasValue(3);
    assertThat(numbersOf(elsewhere.messages("c1"))).containsExactly(2L);
  }

  @Test
  void manyDropsAreNoDamageAndCostAPageNoRequest() {
    List<Long> kept = new ArrayList<>();
    for (int turn = 0; turn < 12; turn++) {
      kept.add(inbox.postAll("c1", together("kept", "dropped")).get(0).number());
      inbox.dropAfter("c1", kept.get(turn));
      now = now.plusSeconds(1200);
    }
    headway.flush();
    probe.takeCalls();

    assertThat(inbox.messages("c1").page(20).items()).extracting(Posted::number).isEqualTo(kept);
    assertThat(inbox.messages("c1").newestFirst().page(20).items()).hasSize(12);
    assertThat(probe.takeCalls()).hasSize(4);
    for (Messages<Message> order :
        List.of(inbox.messages("c1"), inbox.messages("c1").newestFirst())) {
      assertThat(pages(order, 1)).hasSize(12).allMatch(page -> page.size() == 1);
    }
    assertThat(inbox.message("c1", 2)).isEmpty();
    assertThatThrownBy(() -> inbox.eraseMessage("c1", 2)).isInstanceOf(NotFoundException.class);
    inbox.dropAfter("c1", 4);
    assertThat(numbersOf(inbox.messages("c1"))).containsExactly(1L, 3L);
    headway.flush();
    assertThat(inbox.mend("c1")).isEmpty();
  }

  @Test
  void anItemThatComesAfterManyFurtherDropsIsNotShown() {
    post("kept", "secret");
    headway.flush();
    StoredMessage late = items().get(1);
    for (long last = 1; last < 24; last += 2) {
      inbox.dropAfter("c1", last);
      post("kept", "dropped");
    }

    storage.versions().write(List.of(late), TIMEOUT);

    assertThat(elsewhere.message("c1", 2)).isEmpty();
    assertThat(numbersOf(elsewhere.messages("c1").before(3))).containsExactly(1L);
  }

  @Test
  void aLostMessageBesideDroppedOnesIsStillDamage() {
    post("lost", "dropped");
    inbox.dropAfter("c1", 1);
    post("last");
    headway.flush();
    inbox.rename("c1", "The head carries nothing");

    storage.versions().delete(List.of(new ItemId.OfMessage(CHAT, 1)), TIMEOUT);

    assertThatThrownBy(() -> texts("c1"))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("message 1");
    assertThat(problems(inbox.mend("c1"))).contains(Finding.Problem.GAP);
  }

  @Test
  void whatACrashLeavesIsHiddenAndMendRemovesIt() {
    post("kept", "secret");
    headway.flush();
    probe.always(DeleteCall.class, call -> List.of());
    inbox.dropAfter("c1", 1);
    headway.flush();
    post("next");
    headway.flush();

    assertThat(texts("c1")).containsExactly("kept", "next");
    assertThat(problems(conversations.audit(ScanOptions.defaults()).findings()))
        .containsExactly(Finding.Problem.LEFTOVER);
    assertThat(elsewhere.mend("c1")).singleElement().matches(Finding::mended);
    assertThat(items()).extracting(StoredMessage::number).containsExactly(1L, 3L);
  }

  @Test
  void aDropIsMadeOnceThoughItsReplyIsLostOrItsRequestIdRepeated() {
    post("question", "first try");
    loseNextReply(() -> elsewhere.post("c1", say("second try")));

    inbox.dropAfter("c1", 1, WriteOptions.requestId("r1"));
    elsewhere.dropAfter("c1", 1, WriteOptions.requestId("r1"));

    assertThat(texts("c1")).containsExactly("question", "second try");
  }

  @Test
  void aRepeatedPostDoesNotBringADroppedMessageBack() {
    inbox.post("c1", say("secret"), WriteOptions.requestId("r1"));
    inbox.clear("c1");

    assertThat(elsewhere.post("c1", say("secret"), WriteOptions.requestId("r1")))
        .isEqualTo(new Posted<>(1, Instant.EPOCH, 0, Optional.empty(), true, true));
    assertThat(texts("c1")).isEmpty();
  }

  @Test
  @NeedsTransactions
  void thePreviewDoesNotGoBackToAMessageThatIsErasedMeanwhile() {
    post("secret", "dropped");
    probe.once(
        CommitCall.class,
        real -> {
          elsewhere.eraseMessage("c1", 1);
          return real.proceed();
        });

    inbox.dropAfter("c1", 1);

    assertThat(stored("c1").preview()).isEmpty();
  }

  @Test
  void anotherOwnerDropsAndMendsNothing() {
    post("kept");
    Inbox<Message> bob = conversations.of("bob");

    for (Runnable call :
        List.<Runnable>of(
            () -> bob.clear("c1"),
            () -> bob.dropAfter("c1", 5),
            () -> bob.mend("c1"),
            () -> bob.postAll("c1", together("a").expectingLast(7)),
            () -> bob.post("c1", say(large("a"))))) {
      assertThatThrownBy(call::run).isInstanceOf(NotFoundException.class);
    }
    assertThatThrownBy(() -> inbox.dropAfter("c1", -1)).isInstanceOf(InvalidInputException.class);
    assertThat(texts("c1")).containsExactly("kept");
    assertThat(uploads()).isEmpty();
  }
}
