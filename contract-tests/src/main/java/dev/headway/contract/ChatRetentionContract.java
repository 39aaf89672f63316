package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.PurgeCall;
import dev.headway.contract.PortCall.ScanCall;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.RecordKey;
import dev.headway.records.Version;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Retention by age of messages, artifacts and idle conversations, and the erasure of an owner. */
abstract class ChatRetentionContract extends ChatFixture {
  private static final Duration AGE = Duration.ofDays(30);

  ChatRetentionContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void startConversation() {
    inbox.start("c1", "Trip");
  }

  @Test
  void anExpiredMessageIsHiddenAndItsDeletionIsNoDamage() {
    post("for ever");
    kept().post("c1", say("secret"));
    passDays(20);
    kept().post("c1", say("recent"));
    passDays(11);

    assertThat(texts("c1")).containsExactly("for ever", "recent");
    assertThat(inbox.snapshot("c1").orElseThrow().lastChange()).isEmpty();
    headway.flush();
    inbox.rename("c1", "The head carries nothing");
    assertThat(items().get(1).expiresAt()).isEqualTo(NOON.plus(AGE).getEpochSecond());
    storage.versions().delete(List.of(items().get(1).id()), TIMEOUT);
    assertThat(pages(inbox.messages("c1"), 1)).hasSize(2);
    assertThat(numbersOf(inbox.messages("c1").newestFirst())).containsExactly(3L, 1L);
    assertThat(inbox.message("c1", 2)).isEmpty();
    storage.versions().delete(List.of(items().get(1).id()), TIMEOUT);
    assertThatThrownBy(() -> texts("c1")).isInstanceOf(DamagedDataException.class);
  }

  @Test
  void anExpiredMessageLeavesThePreviewAndMendTakesItOffTheHead() {
    kept().post("c1", say("secret"));
    headway.flush();
    passDays(20);
    kept().touch("c1");
    passDays(11);

    assertThat(stored("c1").preview()).isEmpty();
    assertThatThrownBy(() -> inbox.edit("c1", 1, message -> message))
        .isInstanceOf(NotFoundException.class);
    assertThat(problems(kept().mend("c1"))).containsExactly(Finding.Problem.EXPIRED);
    assertThat(storage.versions().head(CHAT, TIMEOUT).toString()).doesNotContain("secret");
    assertThat(kept().postAll("c1", together("next").expectingLast(0))).hasSize(1);
  }

  @Test
  void anIdleConversationIsHiddenAtOnceAndMendLeavesATombstone() {
    post("secret");
    passDays(20);
    inbox.start("c2", "");
    passDays(11);
    Inbox<Message> kept = kept();

    assertThat(kept.get("c1")).isEmpty();
    assertLists(kept.recent(), "c2");
    for (Runnable call :
        List.<Runnable>of(
            () -> kept.touch("c1"),
            () -> kept.post("c1", say("x")),
            () -> kept.messages("c1").page(1))) {
      assertThatThrownBy(call::run).isInstanceOf(NotFoundException.class);
    }
    headway.flush();
    assertThat(retained().audit(ScanOptions.defaults()).findings())
        .containsExactly(
            new Finding(
                "c1", Finding.Problem.EXPIRED, "it has been idle beyond the retention", false));
    assertThat(retained().mend(ScanOptions.defaults()).mended()).isEqualTo(1);
    assertThat(storage.versions().head(CHAT, TIMEOUT).toString() + items())
        .doesNotContain("secret", "Trip");
    assertThat(retained().audit(ScanOptions.defaults()).findings()).isEmpty();
  }

  @Test
  void aConversationThatIsTouchedWhileMendRunsStays() {
    post("kept");
    headway.flush();
    passDays(31);
    probe.once(
        CommitCall.class,
        real -> {
          elsewhere.touch("c1");
          return real.proceed();
        });

    assertThat(kept().mend("c1")).isEmpty();

    assertThat(texts("c1")).containsExactly("kept");
  }

  @Test
  void anImportBeyondTheRetentionIsRefused() {
    Instant old = NOON.minus(AGE).minusMillis(1);

    for (Runnable call :
        List.<Runnable>of(
            () -> kept().startAt("c2", "", old),
            () -> kept().postAll("c1", together("a").withTimes(List.of(old))))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("retention");
    }
  }

  @Test
  @NeedsTransactions
  void anExpiredArtifactIsHiddenAndMendSparesItsVersionsWithoutAnExpiry() {
    Artifacts<String> documents = kept().artifacts("c1", String.class);
    inbox.artifacts("c1", String.class).put("old", "for ever");
    documents.put("old", large("secret"));
    documents.put("reused", "first");
    passDays(20);
    documents.put("new", "text");
    passDays(11);

    assertThat(documents.get("old")).isEmpty();

    assertThat(documents.update("reused", before -> before.orElse("anew")).state())
        .isEqualTo("anew");
    assertThat(documents.list().stream().map(Version::id)).containsExactly("new", "reused");
    headway.flush();
    assertThat(problems(kept().mend("c1")))
        .containsExactly(Finding.Problem.EXPIRED, Finding.Problem.LEFTOVER);
    assertThat(uploads()).isEmpty();
    assertThat(storage.versions().head(CHAT.artifact("old"), TIMEOUT).state())
        .isEqualTo(Attributes.EMPTY);
    assertThat(documents.history("old").stream().map(Version::state)).containsExactly("for ever");
    headway.flush();
    assertThat(kept().mend("c1")).isEmpty();
  }

  @Test
  void anOwnersConversationsAreErasedWhereverTheyAreWithoutAScan() {
    post(large("secret"));
    passDays(31);
    Stream.of("archived", "deleted", "active")
        .forEach(
            id -> {
              inbox.start(id, "secret");
              inbox.post(id, say("secret"));
            });
    inbox.archive("archived");
    inbox.delete("deleted");
    conversations.of("bob").start("his", "");
    probe.takeCalls();

    assertThat(kept().eraseAll()).isEqualTo(4);

    assertThat(probe.takeCalls()).doesNotContain(ScanCall.class);
    for (String id : List.of("c1", "archived", "deleted", "active")) {
      RecordKey key = RecordKey.conversation(id);
      assertThat(
              storage.versions().head(key, TIMEOUT)
                  + ""
                  + storage.conversations().messages(key, 1, 9, 9, TIMEOUT))
          .doesNotContain("secret", "\"ann\"");
    }
    assertThat(uploads()).isEmpty();
    assertThat(conversations.of("bob").get("his")).isPresent();
    assertThat(inbox.eraseAll()).isZero();
  }

  @Test
  void anEraseThatWasCutShortIsFinishedByErasingTheOwnerOrByMend() {
    inbox.start("c2", "");
    post("secret");
    headway.flush();
    probe.always(
        PurgeCall.class,
        call -> {
          throw new StoreRejectedException("injected: the process ends", null);
        });
    assertThatThrownBy(inbox::eraseAll).isInstanceOf(OutcomeUnknownException.class);
    assertThat(items()).hasSize(1);

    assertThat(problems(elsewhere.mend("c2"))).containsExactly(Finding.Problem.LEFTOVER);
    assertThat(elsewhere.eraseAll()).isEqualTo(1);

    assertThat(items()).isEmpty();
  }

  private Conversations<Message> retained() {
    return headway.conversations(
        Message.class, ConversationOptions.<Message>defaults().keepFor(AGE));
  }

  private Inbox<Message> kept() {
    return retained().of("ann");
  }

  private void passDays(int days) {
    now = now.plus(Duration.ofDays(days));
  }
}
