package dev.headway.engine.outcome;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.headway.contract.PortCall.ClaimCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MissingCall;
import dev.headway.contract.PortCall.VersionCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.PortRequest;
import dev.headway.contract.Wallet;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Inbox;
import dev.headway.engine.WalletRig;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.HistoryMode;
import dev.headway.records.Fate;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.transactions.TransactionResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commits whose outcome the store left open. */
class DoubtTest extends WalletRig {
  private final CommitResult lost = new CommitResult.Unknown(down);

  @Test
  void aFaultInTheAdapterLeavesACommitUnknownAndARefusalDoesNot() {
    IllegalStateException bug = new IllegalStateException("a bug");
    once(CommitCall.class, throwing(bug));
    assertThatThrownBy(() -> wallets.update("w1", deposit(1)))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasCause(bug);

    StoreRejectedException denied = new StoreRejectedException("denied", null);
    once(CommitCall.class, throwing(denied));
    assertThatThrownBy(() -> wallets.update("w1", deposit(1))).isSameAs(denied);

    once(CommitCall.class, call -> lost);
    once(CommitCall.class, throwing(denied));
    assertThatThrownBy(() -> wallets.update("w1", deposit(1)))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasCause(denied);
    assertThat(heard(Event.OutcomeUnknown.class)).hasSize(2);
    assertThat(requests(HeadsCall.class)).hasSize(2);
  }

  @Test
  void aRefusedReadEndsOnlyTheCallsThatCameBeforeIt() {
    reopen(builder -> builder);
    once(HeadsCall.class, throwing(new StoreRejectedException("denied", null)));
    var early = wallets.async().update("w1", deposit(1));
    sleep(5);

    assertThat(wallets.update("w1", deposit(10)).state().balance()).isEqualTo(10);
    assertThat(failure(early)).isInstanceOf(StoreRejectedException.class);
  }

  @Test
  void throttlingAfterALostReplyLeavesTheDoubt() {
    once(CommitCall.class, call -> lost);
    always(CommitCall.class, call -> new CommitResult.TryAgain(down));

    assertThatThrownBy(() -> wallets.update("w1", deposit(1), within(30)))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContainingAll("30 ms", "no network")
        .hasCause(down);
  }

  @Test
  void aCallThatEndsBetweenThrottledAttemptsOrAfterALostRaceIsNotApplied() {
    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    assertThatThrownBy(() -> wallets.update("w1", deposit(1), within(12)))
        .isInstanceOf(DeadlineExceededException.class)
        .hasCause(down);

    wallets.update("w1", deposit(10));
    before(CommitCall.class, () -> store.claim(KEY, ANY));
    assertThatThrownBy(() -> wallets.update("w1", deposit(1), within(12)))
        .isInstanceOf(DeadlineExceededException.class)
        .hasNoCause();

    settle();
    assertThat(head().state().number("balance")).isEqualTo(10);
  }

  @Test
  void onlyACallThatACommitWouldApplyIsUnknown() {
    always(CommitCall.class, call -> lost);
    var write = wallets.async().update("w1", deposit(1), within(50));
    var refusal =
        wallets.async().decide("w1", Wallet.Refusal.class, Wallet.withdraw(5), within(50));

    assertThat(failure(write)).isInstanceOf(OutcomeUnknownException.class);
    assertThat(failure(refusal)).isInstanceOf(DeadlineExceededException.class);
  }

  @Test
  void aCommitThatAllItsCallersHaveLeftIsSentNoMoreAndTheHeadIsReadAgain() {
    once(CommitCall.class, call -> lost);
    var abandoned = wallets.async().update("w1", deposit(1), within(12));
    sleep(5);
    assertThat(wallets.update("w1", deposit(10)).state().balance()).isEqualTo(10);
    assertThat(failure(abandoned)).isInstanceOf(OutcomeUnknownException.class);
    assertThat(requests(CommitCall.class, HeadsCall.class))
        .containsExactly("commit@0", "heads@15", "commit@25");

    settle();
    once(CommitCall.class, call -> lost);
    assertThatThrownBy(() -> wallets.update("w1", deposit(1), within(12)))
        .isInstanceOf(OutcomeUnknownException.class);
    sleep(1);
    wallets.update("w1", deposit(1));
    assertThat(requests(CommitCall.class, HeadsCall.class))
        .containsExactly("commit@0", "heads@13", "commit@23");
  }

  @Test
  void aDecidingVersionThatIsGoneIsSearchedForNineTimesAndOnlyInDoubt() {
    once(
        CommitCall.class,
        call -> {
          rivalWrites(2);
          deleteItems(2);
          return lost;
        });
    String ticket = ticketOf(() -> wallets.update("w1", deposit(10)));
    assertThat(requests(VersionCall.class)).hasSize(9);

    settle();
    assertThatThrownBy(() -> wallets.settle(ticket))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("version 2");
    assertThat(requests(VersionCall.class)).hasSize(8);
    assertThat(requests(CommitCall.class)).isEmpty();

    before(
        CommitCall.class,
        () -> {
          rivalWrites(2);
          deleteItems(4);
        });
    assertThat(wallets.update("w1", deposit(10)).number()).isEqualTo(6);
  }

  @Test
  void aClientThatResentTheCommitPutsItInDoubtAndAPrunedVersionIsNotWaitedFor() {
    Records<Wallet> pruning = keepingLast(other, 1);
    once(
        CommitCall.class,
        call -> {
          IntStream.range(0, 2).forEach(i -> pruning.update("w1", deposit(1)));
          other.flush();
          return new CommitResult.Conflict(Map.of(), true);
        });

    String ticket = ticketOf(() -> wallets.update("w1", deposit(10)));

    assertThatThrownBy(() -> wallets.settle(ticket)).isInstanceOf(OutcomeUnknownException.class);
    assertThat(requests(VersionCall.class)).hasSize(2);
  }

  @Test
  void aMovedRecordThatWasOnlyCheckedCostsAClaimOnlyInDoubt() {
    Ref<Wallet> written = wallets.ref("w2");
    Runnable copy =
        () ->
            headway
                .transactions()
                .run(
                    List.of(wallets.ref("w1"), written),
                    transaction -> transaction.set(written, transaction.get(wallets.ref("w1"))));
    before(CommitCall.class, () -> rivalWrites(1));
    copy.run();
    assertThat(requests(ClaimCall.class)).isEmpty();

    once(
        CommitCall.class,
        call -> {
          rivalWrites(1);
          return lost;
        });
    copy.run();
    assertThat(requests(ClaimCall.class)).isNotEmpty();
    assertThat(rival.history("w2").stream().map(version -> version.state().balance()))
        .containsExactly(1L, 2L);
  }

  @Test
  void aTicketIsSettledOnlyByItsKindOfHandleAndNotByAClosedInstance() {
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    always(CommitCall.class, call -> lost);
    String ofRecord = ticketOf(() -> wallets.update("w1", deposit(1)));
    String ofStart = ticketOf(() -> inbox.start("c1", ""));
    heal();

    for (Runnable foreign :
        List.<Runnable>of(
            () -> wallets.settle(ofStart), () -> headway.transactions().settle(ofStart))) {
      assertThatThrownBy(foreign::run)
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("where it was made");
    }
    assertThatThrownBy(() -> inbox.settle(ofRecord))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("where it was made");
    assertThat(inbox.settle(ofStart)).isEqualTo(new Fate.NotApplied<>());
    headway.close();
    settle();
    assertThatThrownBy(() -> wallets.settle(ofRecord)).isInstanceOf(CallAbortedException.class);
    assertThat(requests()).isEmpty();
  }

  @Test
  void aRepeatWaitsForAHeadThatIsBehindItsMarker() {
    Head old = head();
    rival.update("w1", deposit(1), WriteOptions.requestId("r1"));
    once(HeadsCall.class, call -> call.proceed());
    once(HeadsCall.class, call -> List.of(old));
    assertThat(wallets.lookup("w1", "r1"))
        .contains(new Fate.Applied<>(rival.get("w1").orElseThrow()));

    always(HeadsCall.class, call -> List.of(old));
    assertThatThrownBy(() -> wallets.lookup("w1", "r1"))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("beyond the head");
  }

  @Test
  void anyAnswerFromTheStoreEndsTheBackOffAndTheTrouble() {
    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    before(CommitCall.class, () -> rivalWrites(1));
    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    once(CommitCall.class, call -> call.proceed());
    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    storage.setHistoryMode(HistoryMode.TRANSACTION);
    burst(2, i -> wallets.async().update("w1", wallet -> new Wallet("x".repeat(150_000), 0)));
    assertThat(requests(CommitCall.class))
        .containsExactly(
            "commit@0", "commit@15", "commit@25", "commit@40", "commit@55", "commit@70");

    reopen(builder -> builder);
    settle();
    once(HeadsCall.class, throwing(down));
    once(HeadsCall.class, call -> call.proceed());
    once(HeadsCall.class, call -> call.proceed());
    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    var refusal =
        wallets
            .async()
            .decide("w1", Wallet.Refusal.class, Wallet.withdraw(5), WriteOptions.defaults());
    var late =
        meanwhile(
            () -> {
              sleep(20);
              wallets.decide("w1", Wallet.Refusal.class, Wallet.withdraw(5));
            });
    sleep(30);
    wallets.update("w1", deposit(1));
    join(CompletableFuture.allOf(refusal, late));
    assertThat(requests())
        .containsExactly("heads 2@0", "heads 2@15", "heads@25", "commit@35", "commit@50");
  }

  @Test
  void aCommitThatPrunedItsOwnFirstVersionIsKnownByItsLast() {
    Records<Wallet> recent = keepingLast(headway, 1);
    once(CommitCall.class, this::loseReply);

    assertThat(burst(2, i -> recent.async().update("w1", deposit(1))))
        .map(Version::number)
        .containsExactly(2L, 3L);
  }

  @Test
  void aLaterCommitsMessageDoesNotSpeakForAReceiptThatIsStillToAppear() {
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    ConversationAttribute<Integer> count = ConversationAttribute.of("count", Integer.class, 0);
    storage.setHistoryMode(HistoryMode.TRANSACTION);
    inbox.start("c1", "");
    once(
        CommitCall.class,
        call -> {
          call.proceed();
          other.conversations(String.class).of("ann").post("c1", "later");
          return lost;
        });
    once(VersionCall.class, call -> Optional.empty());

    inbox.change("c1", count.change(before -> before + 1));

    assertThat(inbox.get("c1").orElseThrow().get(count)).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"TRANSACTION,true,missing", "TRANSACTION,false,", "AFTER_UPDATE,true,write"})
  void anIdLeavesTheHeadOnlyOnceItsMarkerIsWrittenOrSeen(
      HistoryMode history, boolean replyLost, String request) {
    storage.setHistoryMode(history);
    once(CommitCall.class, replyLost ? this::loseReply : call -> call.proceed());

    wallets.update("w1", deposit(1), WriteOptions.requestId("r1"));
    headway.flush();

    assertThat(requests(MissingCall.class, WriteCall.class))
        .map(sent -> sent.replaceAll("[ @].*", ""))
        .isEqualTo(Stream.ofNullable(request).toList());
  }

  @Test
  void aWriteThatLandsJustBeforeTheFenceSettlesAsAppliedAndALandedOneNeedsNone() {
    before(CommitCall.class, () -> rival.update("w1", deposit(1), WriteOptions.requestId("r1")));
    assertThat(wallets.settle("w1", "r1")).isInstanceOf(Fate.Applied.class);

    once(CommitCall.class, this::loseReply);
    String ticket = ticketOf(() -> wallets.update("w1", deposit(1), within(22)));
    settle();
    assertThat(wallets.settle(ticket)).isInstanceOf(Fate.Applied.class);
    assertThat(requests(CommitCall.class)).isEmpty();
  }

  @Test
  void aRepeatSaysThatItIsOneAndHasNoVersionOfARecordThatHadNone() {
    Ref<Wallet> absent = wallets.ref("absent");
    Supplier<TransactionResult<String>> run =
        () ->
            headway
                .transactions()
                .run(
                    List.of(wallets.ref("w1"), absent),
                    String.class,
                    transaction -> transaction.refuse("no"),
                    WriteOptions.requestId("r1"));
    Runnable update = () -> wallets.update("absent", deposit(1), WriteOptions.requestId("r2"));

    assertThat(List.of(run.get(), run.get()))
        .allSatisfy(
            result -> {
              assertThat(result.toString()).contains("WALLET#absent", "no");
              assertThatThrownBy(() -> result.version(absent))
                  .isInstanceOf(NotFoundException.class);
            });
    assertThatThrownBy(update::run).hasMessageNotContaining("first answer");
    assertThatThrownBy(update::run).hasMessageContaining("first answer");
  }

  private CommitResult loseReply(PortRequest<CommitCall, CommitResult> commit) {
    commit.proceed();
    return lost;
  }

  private static String ticketOf(Runnable write) {
    return catchThrowableOfType(OutcomeUnknownException.class, write::run).ticket();
  }
}
