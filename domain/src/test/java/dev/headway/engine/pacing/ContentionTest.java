package dev.headway.engine.pacing;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall;
import dev.headway.contract.PortCall.ClaimCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.WalletRig;
import dev.headway.events.Event;
import dev.headway.port.CommitResult;
import dev.headway.port.StoredVersion;
import dev.headway.records.Outcome;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Value;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cached head, and turns among processes. */
class ContentionTest extends WalletRig {

  @Test
  void aCacheThatWasStaleIsReadPastUntilItProvesRightAgain() {
    rivalWrites(1);
    assertThat(requestsOfAnUpdate()).containsExactly("commit@0", "commit@10");
    assertThat(requestsOfAnUpdate()).containsExactly("heads@0", "commit@10");
    assertThat(requestsOfAnUpdate()).containsExactly("heads@0", "commit@10");
    assertThat(requestsOfAnUpdate()).containsExactly("commit@0");
  }

  @Test
  void aCacheThatWasOftenRightIsForgivenOnce() {
    IntStream.range(0, 3).forEach(i -> requestsOfAnUpdate());
    rivalWrites(1);
    requestsOfAnUpdate();

    assertThat(requestsOfAnUpdate()).containsExactly("commit@0");
  }

  @Test
  void aHeadFromThisVeryCycleIsTrustedWhateverTheOdds() {
    rivalWrites(1);
    wallets.update("w1", deposit(1));
    sleep(10);
    wallets.update("w1", deposit(1));

    assertThat(requests(HeadsCall.class)).isEmpty();
  }

  @Test
  void withNoCacheEveryUpdateReadsFirst() {
    reopen(builder -> builder.cacheBytes(0));

    assertThat(List.of(requestsOfAnUpdate(), requestsOfAnUpdate()))
        .containsExactly(List.of("heads 2@0", "commit@10"), List.of("heads@0", "commit@10"));
  }

  @Test
  void aConflictThatShowsNoHeadCostsOneRead() {
    rivalWrites(1);
    once(CommitCall.class, call -> new CommitResult.Conflict(Map.of(), false));

    assertThat(requestsOfAnUpdate()).containsExactly("commit@0", "heads@10", "commit@20");
  }

  @Test
  void aStaleCacheIsNoRaceButTwoLostRacesLeadToAClaim() {
    IntStream.range(0, 3).forEach(i -> before(CommitCall.class, () -> rivalWrites(1)));

    wallets.update("w1", deposit(1));

    assertThat(requests(CommitCall.class, HeadsCall.class, ClaimCall.class))
        .containsExactly("commit@0", "commit@10", "commit@20", "claim@40", "commit@50");
    assertThat(heard(Event.Conflicted.class))
        .hasSize(3)
        .containsOnly(new Event.Conflicted("WALLET", 1));
    assertThat(heard(Event.Claimed.class)).containsExactly(new Event.Claimed("WALLET"));

    settle();
    before(CommitCall.class, () -> rivalWrites(1));
    assertThat(requestsOfAnUpdate()).doesNotContain("claim@20").hasSize(3);
  }

  @Test
  void aClaimedWinnerStaysAwayButLeavesItsCallerTimeToTryAgain() {
    IntStream.range(0, 3).forEach(i -> wallets.update("w1", deposit(1)));
    before(CommitCall.class, () -> store.claim(KEY, ANY));
    wallets.update("w1", deposit(1));
    assertThat(requests(ClaimCall.class)).containsExactly("claim@80");

    IntStream.range(0, 2).forEach(i -> wallets.update("w1", deposit(1)));
    before(CommitCall.class, () -> store.claim(KEY, ANY));
    wallets.update("w1", deposit(1), within(70));
    assertThat(requests(ClaimCall.class)).endsWith("claim@150");
  }

  @Test
  void aWaitForATurnEndsWithoutAClaimOnceTheRivalHasStopped() {
    learnOfManyRivals();
    before(
        CommitCall.class,
        () -> {
          store.claim(KEY, ANY);
          rivalWrites(1);
        });

    wallets.update("w1", deposit(1));

    assertThat(requests(CommitCall.class, HeadsCall.class, ClaimCall.class))
        .containsExactly("commit@0", "heads@50", "commit@60");
  }

  @ParameterizedTest
  @CsvSource({"1,claim@580", "4,claim@580", "6,claim@60"})
  void aWaitForATurnEndsEarlyIfFarMoreIsQueuedThanTheRivalWrites(int queued, String claim) {
    learnOfManyRivals();
    before(CommitCall.class, () -> store.claim(KEY, ANY));
    var busy =
        meanwhile(
            () ->
                IntStream.range(0, 130)
                    .forEach(
                        i -> {
                          sleep(5);
                          rivalWrites(1);
                        }));

    burst(queued, i -> wallets.async().update("w1", deposit(1)));

    assertThat(requests(ClaimCall.class)).startsWith(claim);
    join(busy);
  }

  @Test
  void aRivalWhoseFunctionIsSlowKeepsTheTurnThatItHasClaimed() {
    learnOfManyRivals();
    before(CommitCall.class, () -> store.claim(KEY, ANY));

    burst(9, i -> wallets.async().update("w1", deposit(1)));

    assertThat(requests(CommitCall.class, HeadsCall.class, ClaimCall.class))
        .startsWith("commit@0", "heads@50", "heads@67", "heads@117")
        .endsWith("heads@536", "claim@580", "commit@590");
  }

  /** Makes the instance count eight claims during a wait. */
  private void learnOfManyRivals() {
    wallets.update("w1", deposit(1));
    before(CommitCall.class, () -> store.claim(KEY, ANY));
    before(ClaimCall.class, () -> IntStream.range(0, 8).forEach(i -> store.claim(KEY, ANY)));
    wallets.update("w1", deposit(1));
    wallets.update("w1", deposit(1));
    startListing();
  }

  @Test
  void aWriterThatIdledHasUsedNoTurn() {
    IntStream.range(0, 5).forEach(i -> wallets.update("w1", deposit(1)));
    settle();
    wallets.update("w1", deposit(1));
    before(CommitCall.class, () -> store.claim(KEY, ANY));
    wallets.update("w1", deposit(1));

    assertThat(requests(ClaimCall.class)).containsExactly("claim@50");
  }

  @Test
  void aLongRunLeavesAnOpeningForCodeThatCannotClaim() {
    wallets.update("w1", deposit(1));
    before(CommitCall.class, () -> rivalWrites(1));
    burst(
        2,
        writer ->
            meanwhile(() -> IntStream.range(0, 65).forEach(i -> wallets.update("w1", deposit(1)))));

    assertThat(requests(CommitCall.class)).endsWith("commit@640", "commit@650", "commit@690");
  }

  @Test
  void anAnswerThatWritesNothingTakesOneReadOrTheConflictsHead() {
    assertThat(wallets.decide("w1", Wallet.Refusal.class, Wallet.withdraw(5)))
        .isInstanceOf(Outcome.Refused.class);
    assertThat(requests()).containsExactly("heads@0");

    settle();
    wallets.update("w1", deposit(5));
    before(CommitCall.class, () -> rival.update("w1", deposit(-5)));
    assertThat(wallets.decide("w1", Wallet.Refusal.class, Wallet.withdraw(5)))
        .isInstanceOf(Outcome.Refused.class);
    assertThat(requests(CommitCall.class, HeadsCall.class))
        .containsExactly("commit@0", "commit@10");

    reopen(builder -> builder);
    settle();
    assertThat(wallets.decide("w1", Wallet.Refusal.class, Wallet.withdraw(5)))
        .isInstanceOf(Outcome.Refused.class);
    assertThat(requests()).containsExactly("heads 2@0");
  }

  @Test
  void aRefusalIsNotConfirmedByAReadThatBeganBeforeItsCall() {
    reopen(builder -> builder);
    assertALaterCallSeesADepositMadeDuring(HeadsCall.class);
  }

  @Test
  void aRefusalDoesNotRestOnAStateThatOtherCodeChanged() {
    tamper(KEY, state -> state.with("balance", Value.Num.of(5)));

    assertThat(wallets.decide("w1", Wallet.Refusal.class, Wallet.withdraw(5)))
        .isInstanceOf(Outcome.Written.class);
  }

  @Test
  void aTransferGetsItsTurnOnARecordThatIsNeverIdle() {
    rival.create("w2", Wallet.of(0));
    List<CompletableFuture<Void>> busy =
        IntStream.range(0, 2)
            .mapToObj(
                writer ->
                    meanwhile(
                        () ->
                            IntStream.range(0, 20).forEach(i -> wallets.update("w1", deposit(1)))))
            .toList();
    sleep(15);

    headway
        .transactions()
        .run(
            List.of(wallets.ref("w1"), wallets.ref("w2")),
            transaction -> transaction.set(wallets.ref("w2"), Wallet.of(1)));

    assertThat(millis()).isEqualTo(40);
    busy.forEach(this::join);
  }

  @Test
  void aTransferThatWaitsForAStuckRecordLetsItsOtherOneGoAtLongerAndLongerIntervals() {
    var stuck =
        wallets
            .async()
            .update(
                "w1",
                wallet -> {
                  sleep(300);
                  return wallet;
                });
    var transfer =
        CompletableFuture.supplyAsync(
            () ->
                headway
                    .transactions()
                    .run(List.of(wallets.ref("w1"), wallets.ref("w2")), transaction -> {}),
            scheduler::execute);
    sleep(1);

    wallets.create("w2", Wallet.of(0));
    sleep(1);
    wallets.update("w2", deposit(1));

    assertThat(requests(CommitCall.class)).containsExactly("commit@25", "commit@75");
    assertThat(join(transfer).version(wallets.ref("w1"))).isEqualTo(join(stuck));
  }

  @Test
  void aRecordWithNoOddsOfItsOwnGoesByTheInstances() {
    Stream.of("good", "stale", "old", "new").forEach(id -> wallets.create(id, Wallet.of(0)));
    settle();
    IntStream.range(0, 3)
        .forEach(
            hit -> {
              wallets.update("good", deposit(1));
              settle();
            });
    Stream.of("w1", "stale", "old")
        .forEach(
            id -> {
              rival.update(id, deposit(1));
              wallets.update(id, deposit(1));
            });
    settle();

    Stream.of("good", "new").forEach(id -> wallets.update(id, deposit(1)));

    assertThat(requests(CommitCall.class, HeadsCall.class))
        .containsExactly("commit@0", "heads@10", "commit@20");
  }

  @Test
  void onlyACreateGuessesThatThereIsNoRecord() {
    reopen(builder -> builder);

    assertThat(wallets.createOrUpdate("w1", wallet -> Wallet.of(1)).number()).isEqualTo(2);
    assertThat(wallets.delete("w1").status()).isEqualTo(Version.Status.DELETED);
    assertThat(requests(CommitCall.class, HeadsCall.class))
        .containsExactly("heads 2@0", "commit@10", "commit@20");
  }

  @Test
  void aRefusalIsNotConfirmedByAConflictThatBeganBeforeItsCall() {
    wallets.update("w1", deposit(5));
    rival.update("w1", deposit(-5));
    assertALaterCallSeesADepositMadeDuring(CommitCall.class);
  }

  @Test
  void aWriteToOneRecordKeepsItsPlaceBehindASlowTransfer() {
    Function<Long, CompletableFuture<?>> transfer =
        nap ->
            headway
                .transactions()
                .start(
                    List.of(wallets.ref("w1"), wallets.ref("other" + nap)),
                    String.class,
                    transaction -> {
                      sleep(nap);
                      transaction.set(wallets.ref("w1"), Wallet.of(nap));
                    },
                    WriteOptions.defaults());
    var slow = transfer.apply(10L);
    var single = wallets.async().update("w1", wallet -> Wallet.of(-1));
    sleep(15);

    join(CompletableFuture.allOf(slow, single, transfer.apply(0L)));

    assertThat(rival.history("w1").stream().map(version -> version.state().balance()))
        .containsExactly(0L, 10L, -1L, 0L);
  }

  @Test
  void aRivalsEntriesLeaveTheHeadOnceTheirItemsAreSeen() {
    reopen(builder -> builder);
    requestsOfAnUpdate();
    requestsOfAnUpdate();

    assertThat(head().carried()).map(StoredVersion::number).containsExactly(3L);
  }

  private List<String> requestsOfAnUpdate() {
    settle();
    wallets.update("w1", deposit(1));
    return requests(CommitCall.class, HeadsCall.class, ClaimCall.class);
  }

  private <C extends PortCall<R>, R> void assertALaterCallSeesADepositMadeDuring(Class<C> request) {
    once(
        request,
        call -> {
          var old = call.proceed();
          rival.update("w1", deposit(5));
          sleep(10);
          return old;
        });
    var early =
        wallets
            .async()
            .decide("w1", Wallet.Refusal.class, Wallet.withdraw(5), WriteOptions.defaults());
    sleep(15);

    assertThat(wallets.decide("w1", Wallet.Refusal.class, Wallet.withdraw(5)))
        .isInstanceOf(Outcome.Written.class);
    assertThat(join(early)).isInstanceOf(Outcome.Refused.class);
  }
}
