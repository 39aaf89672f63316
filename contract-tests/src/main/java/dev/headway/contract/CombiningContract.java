package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static dev.headway.contract.Wallet.withdraw;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.ClaimCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.OverloadedException;
import dev.headway.port.RecordKey;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Callers who share a commit share nothing else. */
abstract class CombiningContract extends Fixture {
  CombiningContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void createWallet() {
    wallets.create("w1", Wallet.of(0));
  }

  @Test
  void queuedUpdatesShareOneCommitAndKeepTheirOrder() {
    Gate gate = holdCommit("w1");
    var writes =
        IntStream.range(0, 5).mapToObj(i -> wallets.async().update("w1", deposit(10))).toList();
    probe.takeCalls();
    gate.open();

    assertThat(numbers(writes.stream().map(CompletableFuture::join))).isEqualTo(range(3, 7));
    assertThat(probe.takeCalls())
        .containsOnlyOnce(CommitCall.class)
        .doesNotContain(HeadsCall.class);
    assertThat(balances("w1")).containsExactly(0L, 1L, 11L, 21L, 31L, 41L, 51L);
  }

  @Test
  void oneCallersFailureTouchesNobodyElse() {
    Gate gate = holdCommit("w1");
    var before = wallets.async().update("w1", deposit(10));
    var throwing =
        wallets
            .async()
            .update(
                "w1",
                wallet -> {
                  throw new AssertionError("even an Error");
                });
    var oversized = wallets.async().update("w1", wallet -> new Wallet("x".repeat(500_000), 0));
    var interrupting =
        wallets
            .async()
            .update(
                "w1",
                wallet -> {
                  Thread.currentThread().interrupt();
                  return deposit(100).apply(wallet);
                });
    var cancelled = wallets.async().update("w1", deposit(5000));
    var late =
        wallets
            .async()
            .update("w1", deposit(7000), WriteOptions.defaults().withTimeout(Duration.ofMillis(1)));
    var after = wallets.async().update("w1", deposit(1000));
    assertThat(cancelled.cancel(true)).isTrue();
    failure(late, DeadlineExceededException.class);
    gate.open();

    failure(throwing, FunctionFailedException.class);
    failure(oversized, InvalidInputException.class);
    assertThat(numbers(Stream.of(before, interrupting, after).map(CompletableFuture::join)))
        .containsExactly(3L, 4L, 5L);
    assertThat(balances("w1")).containsExactly(0L, 1L, 11L, 111L, 1111L);
  }

  @Test
  void aRefusalDoesNotRestOnAnUpdateAheadOfItThatNeverCommits() {
    wallets.update("w1", deposit(99));
    Gate commit = holdCommit("w1");
    Gate function = new Gate();
    var ahead = wallets.async().update("w1", deposit(-100));
    var behind =
        wallets
            .async()
            .decide(
                "w1",
                Wallet.Refusal.class,
                wallet -> function.pass(() -> withdraw(60).apply(wallet)),
                WriteOptions.defaults());
    commit.open();
    function.awaitArrival();
    assertThat(ahead.cancel(true)).isTrue();
    function.open();

    assertThat(behind.join()).isInstanceOf(Outcome.Written.class);
    assertThat(balances("w1")).containsExactly(0L, 99L, 100L, 40L);
  }

  @Test
  void aSlowFunctionDelaysOnlyItsKeyWhereOthersEndByTheirDeadlines() {
    Gate gate = new Gate();
    var slow = wallets.async().update("w1", wallet -> gate.pass(() -> deposit(1).apply(wallet)));
    gate.awaitArrival();

    assertThat(wallets.create("w2", Wallet.of(0)).number()).isEqualTo(1);
    assertThatThrownBy(
            () ->
                wallets.update(
                    "w1", deposit(10), WriteOptions.defaults().withTimeout(Duration.ofMillis(20))))
        .isInstanceOf(DeadlineExceededException.class);
    gate.open();

    assertThat(slow.join().number()).isEqualTo(2);
    assertThat(wallets.update("w1", deposit(100)).state().balance()).isEqualTo(101);
  }

  @Test
  void aFunctionSeesNoCallersThread() {
    InheritableThreadLocal<Integer> context = new InheritableThreadLocal<>();
    Records<Wallet> fresh = another().records("WALLET", Wallet.class);
    Set<Optional<Integer>> seen = ConcurrentHashMap.newKeySet();

    inParallel(
        8,
        thread -> {
          context.set(thread);
          fresh.update(
              "w1",
              wallet -> {
                seen.add(Optional.ofNullable(context.get()));
                return wallet;
              });
        });

    assertThat(seen).containsExactly(Optional.empty());
  }

  @Test
  void aFunctionMayUseOtherRecordsButNotItsOwn() {
    wallets.create("w2", Wallet.of(7));
    for (Runnable inner :
        List.<Runnable>of(
            () -> wallets.update("w1", deposit(1)),
            () -> wallets.get("w1"),
            headway::flush,
            headway::close)) {
      assertThatThrownBy(
              () ->
                  wallets.update(
                      "w1",
                      wallet -> {
                        inner.run();
                        return wallet;
                      }))
          .isInstanceOf(FunctionFailedException.class)
          .hasCauseInstanceOf(InvalidInputException.class);
    }

    assertThat(
            wallets
                .update("w1", wallet -> wallets.get("w2").orElseThrow().state())
                .state()
                .balance())
        .isEqualTo(7);
  }

  @Test
  void aContinuationThatBlocksHoldsUpNoCommit() {
    Gate commit = holdCommit("w1");
    Gate continuation = new Gate();
    var blocked =
        wallets
            .async()
            .update("w1", deposit(1))
            .thenApply(version -> continuation.pass(version::number));
    commit.open();
    continuation.awaitArrival();

    assertThat(wallets.update("w1", deposit(1)).number()).isEqualTo(4);
    continuation.open();
    assertThat(blocked.join()).isEqualTo(3);
  }

  @Test
  void anInterruptedCallerIsNotAppliedAndStaysInterrupted() {
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> wallets.update("w1", deposit(1)))
        .isInstanceOf(CallAbortedException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(balances("w1")).containsExactly(0L);
  }

  @Test
  void pastTheBoundOnWaitingWritesMoreAreRefusedAtOnce() {
    Records<Wallet> bounded =
        open(Headway.builder(storage).maxWaitingWrites(8)).records("WALLET", Wallet.class);
    Gate gate = new Gate();
    var first = bounded.async().update("w1", wallet -> gate.pass(() -> wallet));
    var second = bounded.async().update("w1", deposit(1));

    assertThatThrownBy(() -> bounded.update("w1", deposit(10)))
        .isInstanceOf(OverloadedException.class)
        .hasMessageContaining("WALLET#w1");
    assertThat(bounded.create("w2", Wallet.of(0)).number()).isEqualTo(1);
    gate.open();
    assertThat(numbers(Stream.of(first.join(), second.join()))).containsExactly(2L, 3L);
  }

  @Test
  void closeDrainsAndFlushesAndThenRefuses() {
    var writes =
        IntStream.range(0, 40).mapToObj(i -> wallets.async().update("w1", deposit(1))).toList();

    headway.close();

    assertThat(numbers(writes.stream().map(CompletableFuture::join))).isEqualTo(range(2, 41));
    assertThat(
            storage.versions().versions(new RecordKey("WALLET", "w1"), 1, 41, 41, TIMEOUT).items())
        .hasSize(41);
    assertThatThrownBy(() -> wallets.update("w1", deposit(1)))
        .isInstanceOf(CallAbortedException.class);
    assertThatThrownBy(() -> wallets.get("w1")).isInstanceOf(CallAbortedException.class);
  }

  @Test
  void aWriterThatLosesEveryRaceClaimsItsTurn() {
    AtomicBoolean claimed = new AtomicBoolean();
    probe.always(
        ClaimCall.class,
        real -> {
          claimed.set(true);
          return real.proceed();
        });
    probe.always(
        CommitCall.class,
        real -> {
          if (!claimed.get()) {
            rival.update("w1", deposit(1));
          }
          return real.proceed();
        });

    assertThat(wallets.update("w1", deposit(100)).state().balance()).isBetween(102L, 103L);
  }
}
