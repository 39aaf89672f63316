package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.PortCall.ListCall;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.port.ListedConversation;
import dev.headway.port.Slice;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Conversations and their lists. */
abstract class InboxContract extends ChatFixture {
  InboxContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void startsRenamesArchivesAndDeletes() {
    Conversation started = inbox.start("c1", "Trip", UNREAD.set(2));
    assertThat(stored("c1"))
        .isEqualTo(started)
        .extracting(Conversation::owner, Conversation::title, Conversation::lastActivity)
        .containsExactly("ann", "Trip", NOON);
    now = NOON.plusSeconds(5);

    elsewhere.rename("c1", "Trip plans");
    inbox.change("c1", UNREAD.change(count -> count + 1));
    inbox.archive("c1");
    assertThat(stored("c1"))
        .extracting(
            Conversation::title,
            Conversation::archived,
            Conversation::lastActivity,
            c -> c.get(UNREAD))
        .containsExactly("Trip plans", true, NOON, 3);
    inbox.touch("c1");
    assertLists(inbox.archived(), "c1");
    assertLists(inbox.recent());

    inbox.unarchive("c1");
    eventually(() -> assertThat(inbox.recent().page(5).items()).containsExactly(stored("c1")));
    inbox.delete("c1");

    assertThat(inbox.get("c1")).isEmpty();
    assertThatThrownBy(() -> inbox.touch("c1"))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("c1");
    assertThatThrownBy(() -> inbox.start("c1", "again")).isInstanceOf(AlreadyExistsException.class);
    assertLists(inbox.recent());
  }

  @Test
  void sevenConversationsWithThreeAtOneTimeComeInPagesOfTwo() {
    int[] seconds = {1, 2, 3, 3, 3, 4, 5};
    for (int i = 0; i < seconds.length; i++) {
      now = NOON.plusSeconds(seconds[i]);
      inbox.start("c" + i, "");
    }

    eventually(
        () ->
            assertThat(pages(inbox.recent(), 2))
                .map(page -> page.stream().map(Conversation::id).collect(Collectors.joining()))
                .containsExactly("c6c5", "c4c3", "c2c1", "c0"));
    assertThat(inbox.recent().page(7).cursor()).isEmpty();
  }

  @Test
  void aForeignOrTruncatedCursorAndABadSizeAreRefused() {
    inbox.start("c1", "");
    inbox.start("c2", "");
    assertLists(inbox.recent(), "c2", "c1");
    String cursor = inbox.recent().page(1).cursor().orElseThrow();

    for (Runnable read :
        List.<Runnable>of(
            () -> conversations.of("bob").recent().page(1, cursor),
            () -> inbox.archived().page(1, cursor),
            () -> inbox.recent().page(1, cursor.substring(0, 20)))) {
      assertThatThrownBy(read::run).isInstanceOf(InvalidCursorException.class);
    }
    assertThatThrownBy(() -> inbox.recent().page(0)).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aConversationThatAnIndexShowsTwiceIsOnItsPageOnce() {
    inbox.start("c1", "");
    assertLists(inbox.recent(), "c1");
    probe.once(
        ListCall.class,
        real -> {
          List<ListedConversation> hits = real.proceed().items();
          return new Slice<>(List.of(hits.get(0), hits.get(0)), null);
        });

    assertThat(inbox.recent().page(5).items()).hasSize(1);
  }

  @Test
  void anotherOwnerFindsNothingByAnyMethod() {
    inbox.start("c1", "Ann's");
    Conversation before = stored("c1");
    Inbox<Message> bob = conversations.of("bob");
    Artifacts<String> documents = bob.artifacts("c1", String.class);

    for (Runnable call :
        List.<Runnable>of(
            () -> bob.rename("c1", "x"),
            () -> bob.archive("c1"),
            () -> bob.unarchive("c1"),
            () -> bob.change("c1", UNREAD.set(1)),
            () -> bob.delete("c1"),
            () -> bob.erase("c1"),
            () -> bob.touch("c1", NOON.plusSeconds(1)),
            () -> bob.post("c1", say("x")),
            () -> bob.post("c1", say("x"), WriteOptions.requestId("r1")),
            () -> bob.edit("c1", 1, message -> message),
            () -> bob.eraseMessage("c1", 1),
            () -> bob.message("c1", 1),
            () -> bob.messages("c1").page(1),
            () -> documents.get("a"),
            () -> documents.list().page(1),
            () -> documents.history("a").page(1))) {
      assertThatThrownBy(call::run).isInstanceOf(NotFoundException.class);
    }

    assertThat(bob.get("c1")).isEmpty();
    assertThatThrownBy(() -> bob.start("c1", "")).isInstanceOf(AlreadyExistsException.class);
    assertLists(bob.recent());
    assertThat(stored("c1")).isEqualTo(before);
  }

  @Test
  void usersTextStaysTextAndLimitsAreNamed() {
    String odd = "財 👩‍👩‍👧 #x :v = SET attribute_exists(PK)";
    Inbox<Message> theirs = conversations.of("USER#" + odd);
    theirs.start(odd + "#METADATA", odd);
    theirs.touch(odd + "#METADATA", NOON.plusSeconds(1));
    theirs.start("x".repeat(768), "");

    eventually(
        () ->
            assertThat(theirs.recent().stream())
                .extracting(Conversation::title)
                .containsExactly(odd, ""));
    for (Runnable call :
        List.<Runnable>of(
            () -> conversations.of(""),
            () -> inbox.start("x".repeat(769), ""),
            () -> inbox.start("c1", "x".repeat(1025)),
            () ->
                inbox.start(
                    "c1",
                    "",
                    ConversationAttribute.of("big", String.class, "").set("x".repeat(9000))),
            () -> theirs.touch(odd + "#METADATA", NOON.plusSeconds(3600)),
            conversations::all,
            () -> headway.records("CONVERSATION", Wallet.class))) {
      assertThatThrownBy(call::run).isInstanceOf(InvalidInputException.class);
    }
    assertThat(inbox.get("c1")).isEmpty();
  }

  @Test
  void aChangeWhoseReplyIsLostIsAppliedOnceThoughRivalsMoveOn() {
    inbox.start("c1", "");
    Headway other = another();
    loseNextReply(
        () ->
            IntStream.range(0, 3)
                .forEach(
                    i -> {
                      other
                          .conversations(Message.class)
                          .of("ann")
                          .change("c1", UNREAD.change(count -> count + 10));
                      other.flush();
                    }));

    inbox.change("c1", UNREAD.change(count -> count + 1));

    assertThat(stored("c1").get(UNREAD)).isEqualTo(31);
  }

  @Test
  void theAdminListMergesItsShardsAndRepairFillsIt() {
    inbox.start("early", "");
    Headway admin = another();
    Conversations<Message> all =
        admin.conversations(
            Message.class, ConversationOptions.<Message>defaults().withAdminList(3));

    for (int i = 1; i <= 5; i++) {
      now = NOON.plusSeconds(i);
      all.of("owner" + i).start("c" + i, "");
    }
    all.of("owner2").touch("c2", NOON.plusSeconds(9));
    all.of("owner3").archive("c3");
    all.of("owner4").delete("c4");
    assertLists(all.all(), "c2", "c5", "c3", "c1");

    assertThat(all.repairIndexes(ScanOptions.defaults()).findings())
        .extracting(Finding::id)
        .containsExactly("early");

    eventually(
        () ->
            assertThat(pages(all.all(), 2))
                .flatMap(page -> page.stream().map(Conversation::id).toList())
                .containsExactly("c2", "c5", "c3", "c1", "early"));
  }

  @Test
  void repairLowersAnActivityFarInTheFuture() {
    now = NOON.plus(Duration.ofDays(3650));
    inbox.start("pinned", "");
    now = NOON;
    inbox.start("c1", "");

    assertThat(conversations.verifyIndexes(ScanOptions.defaults()).findings())
        .extracting(Finding::problem)
        .containsExactly(Finding.Problem.FUTURE_ACTIVITY);
    assertThat(conversations.repairIndexes(ScanOptions.defaults()).mended()).isEqualTo(1);

    inbox.touch("c1", NOON.plusSeconds(1));
    assertLists(inbox.recent(), "c1", "pinned");
  }
}
