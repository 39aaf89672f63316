package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Posted;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.port.RecordKey;
import dev.headway.records.Fate;
import dev.headway.records.WriteOptions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Posting, editing and reading messages. */
abstract class MessageContract extends ChatFixture {
  MessageContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void startConversation() {
    inbox.start("c1", "Trip");
  }

  @Test
  void aPostMovesActivityPreviewCountAndAttributesTogether() {
    now = NOON.plusSeconds(1);
    inbox.start("c2", "");
    now = NOON.plusSeconds(2);

    Posted<Message> posted = inbox.post("c1", say("hello"), UNREAD.change(count -> count + 1));

    assertThat(posted).isEqualTo(new Posted<>(1, now, 1, Optional.of(say("hello")), true, false));
    assertThat(elsewhere.message("c1", 1)).contains(posted);
    assertThat(elsewhere.message("c1", 2)).isEmpty();
    assertLists(inbox.recent(), "c1", "c2");
    eventually(
        () ->
            assertThat(inbox.recent().page(1).items().get(0))
                .extracting(
                    Conversation::preview,
                    Conversation::messageCount,
                    Conversation::lastActivity,
                    c -> c.get(UNREAD))
                .containsExactly("hello", 1L, now, 1));
  }

  @Test
  void twoThreadsPostTwentyEachInTheirOwnOrder() {
    inParallel(
        2,
        thread ->
            IntStream.range(0, 20)
                .forEach(i -> (thread == 0 ? inbox : elsewhere).post("c1", say(thread + "/" + i))));

    List<String> texts = texts("c1");
    assertThat(texts).hasSize(40);
    for (String thread : List.of("0/", "1/")) {
      assertThat(texts)
          .filteredOn(text -> text.startsWith(thread))
          .isEqualTo(IntStream.range(0, 20).mapToObj(i -> thread + i).toList());
    }
    assertThat(inbox.messages("c1").after(37).page(10).items())
        .extracting(Posted::number)
        .containsExactly(38L, 39L, 40L);
    assertThat(pages(inbox.messages("c1").newestFirst(), 15))
        .extracting(page -> page.get(0).number())
        .containsExactly(40L, 25L, 10L);
    assertThat(inbox.messages("c1").after(40).page(10).items()).isEmpty();
  }

  @Test
  void earlierActivityLeavesTimeAndPreviewAlone() {
    now = NOON.plusSeconds(20);
    elsewhere.post("c1", say("at twenty"));
    now = NOON.plusSeconds(10);

    inbox.post("c1", say("at ten"));
    inbox.touch("c1");

    assertThat(stored("c1"))
        .extracting(Conversation::lastActivity, Conversation::preview, Conversation::messageCount)
        .containsExactly(NOON.plusSeconds(20), "at twenty", 2L);
  }

  @Test
  void activityThatMovedOnIsNoConflict() {
    elsewhere.touch("c1", NOON.plusSeconds(20));
    AtomicInteger runs = new AtomicInteger();

    inbox.post("c1", say("hello"), UNREAD.change(count -> runs.incrementAndGet()));

    assertThat(runs).hasValue(1);
    assertThat(stored("c1"))
        .extracting(Conversation::lastActivity, Conversation::preview)
        .containsExactly(NOON.plusSeconds(20), "hello");
  }

  @Test
  void postsThatQueueShareCommits() {
    Gate gate = new Gate();
    probe.once(CommitCall.class, gate::hold);
    var first = inbox.postAsync("c1", say("0"), WriteOptions.defaults());
    gate.awaitArrival();
    var rest =
        IntStream.range(1, 120)
            .mapToObj(i -> inbox.postAsync("c1", say("" + i), WriteOptions.defaults()))
            .toList();
    probe.takeCalls();
    gate.open();

    assertThat(first.join().number()).isEqualTo(1);
    assertThat(rest.stream().map(post -> post.join().number())).isEqualTo(range(2, 120));
    assertThat(probe.takeCalls()).filteredOn(CommitCall.class::equals).hasSizeBetween(1, 10);
  }

  @Test
  @NeedsTransactions
  void aLostReplyPostsOnceWhateverARivalCommitsNext() {
    loseNextReply(
        () -> {
          elsewhere.rename("c1", "renamed");
          elsewhere.edit("c1", 1, message -> say("edited"));
        });
    assertThat(inbox.post("c1", say("one")).number()).isEqualTo(1);

    inbox.rename("c1", "warm again");
    probe.once(
        CommitCall.class,
        real -> {
          elsewhere.post("c1", say("rival"));
          elsewhere.post("c1", say("rival again"));
          return LOST;
        });
    inbox.post("c1", say("two"));

    assertThat(texts("c1")).containsExactly("edited", "rival", "rival again", "two");
  }

  @Test
  void aRequestIdPostsOnceAndIsItsOwnersAlone() {
    WriteOptions once = WriteOptions.requestId("r1");
    inbox.post("c1", say("hello"), once, UNREAD.change(count -> count + 1));

    assertThat(elsewhere.post("c1", say("hello"), once, UNREAD.change(count -> count + 1)))
        .extracting(Posted::number, Posted::replay)
        .containsExactly(1L, true);
    assertThatThrownBy(() -> conversations.of("bob").post("c1", say("x"), once))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(
            () -> conversations.of("bob").post("c1", say("x"), once.withFingerprint("other")))
        .isInstanceOf(NotFoundException.class);
    assertThat(stored("c1").get(UNREAD)).isEqualTo(1);
  }

  @Test
  void anUnknownPostSettles() {
    loseNextReply(() -> probe.cut(CommitCall.class));
    String applied = unknown(() -> inbox.post("c1", say("landed"), briefly()));
    String lost = unknown(() -> inbox.post("c1", say("never sent"), briefly()));
    elsewhere.rename("c1", "moved on");

    assertThat(elsewhere.settle(applied)).isEqualTo(new Fate.Applied<>(1L));
    assertThat(elsewhere.settle(lost)).isEqualTo(new Fate.NotApplied<>());
    assertThatThrownBy(() -> conversations.of("bob").settle(applied))
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  @NeedsTransactions
  void aMessageChangesOnceForEachEditWithoutMovingTheInbox() {
    inbox.post("c1", say(""));
    now = NOON.plusSeconds(60);
    loseNextReply(() -> elsewhere.edit("c1", 1, message -> say(message.text() + "a")));

    inParallel(
        4,
        thread ->
            IntStream.range(0, 3)
                .forEach(i -> inbox.edit("c1", 1, message -> say(message.text() + "a"))));

    assertThat(elsewhere.message("c1", 1).orElseThrow())
        .extracting(Posted::revision, Posted::time)
        .containsExactly(14L, NOON);
    assertThat(stored("c1"))
        .extracting(Conversation::lastActivity, Conversation::preview)
        .containsExactly(NOON, "a".repeat(13));
  }

  @Test
  @NeedsTransactions
  void anErasedMessageKeepsItsNumberAndLeavesThePreview() {
    inbox.post("c1", say("first"));
    inbox.post("c1", say("secret"));

    inbox.eraseMessage("c1", 1);
    assertThat(stored("c1").preview()).isEqualTo("secret");
    inbox.eraseMessage("c1", 2);

    assertThat(stored("c1").preview()).isEmpty();
    assertThat(texts("c1")).containsExactly("(erased)", "(erased)");
    assertThatThrownBy(() -> inbox.edit("c1", 2, message -> message))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("erased");
    assertThatThrownBy(() -> inbox.eraseMessage("c1", 3)).isInstanceOf(NotFoundException.class);
  }

  @Test
  @NeedsTransactions
  void aPreviewNeverSplitsACharacterAndAnOversizedMessageChangesNothing() {
    String family = "👩‍👩‍👧‍👦";
    inbox.post("c1", say(family.repeat(50)));
    assertThat(stored("c1").preview()).isEqualTo(family.repeat(16));
    inbox.post("c1", say("e\u0301".repeat(150)));
    assertThat(stored("c1").preview()).isEqualTo("e\u0301".repeat(100));
    headway
        .conversations(
            Message.class, ConversationOptions.<Message>defaults().withPreview(Message::author))
        .of("ann")
        .post("c1", say("x"));
    Conversation before = stored("c1");

    assertThatThrownBy(() -> inbox.post("c1", say("財".repeat(1_400_001))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("bytes");
    assertThat(stored("c1")).isEqualTo(before).extracting(Conversation::preview).isEqualTo("ann");
  }

  @Test
  void anErasedConversationIsGoneWithAllThatWasInIt() {
    inbox.post("c1", say("secret"));
    inbox.delete("c1");

    inbox.erase("c1");
    elsewhere.erase("c1");

    RecordKey key = RecordKey.conversation("c1");
    assertThat(storage.versions().head(key, TIMEOUT).toString())
        .doesNotContain("secret", "Trip", "\"ann\"");
    assertThat(storage.conversations().messages(key, 1, 1, 1, TIMEOUT).items()).isEmpty();
    assertThatThrownBy(() -> inbox.post("c1", say("late"))).isInstanceOf(NotFoundException.class);
  }
}
