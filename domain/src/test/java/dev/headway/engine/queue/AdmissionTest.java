package dev.headway.engine.queue;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.ScanOptions;
import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Inbox;
import dev.headway.engine.WalletRig;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.OverloadedException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.events.Event;
import dev.headway.port.CommitResult;
import dev.headway.port.HistoryMode;
import dev.headway.records.WriteOptions;
import dev.headway.state.Codec;
import dev.headway.timelines.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Deadlines, bounds, interrupts and the end of an instance. */
class AdmissionTest extends WalletRig {

  @Test
  void aWriteWithNoTimeLeftMakesNoRequestAndOneWithAgesIsApplied() {
    for (long millis : new long[] {0, -5}) {
      assertThatThrownBy(() -> wallets.update("w1", deposit(1), within(millis)))
          .isInstanceOf(DeadlineExceededException.class)
          .hasMessageStartingWith("WALLET#w1: ")
          .hasMessageContaining(millis + " ms");
    }
    assertThat(requests()).isEmpty();
    assertThat(wallets.update("w1", deposit(1), within(Long.MAX_VALUE)).number()).isEqualTo(2);
  }

  @Test
  void aReadIsRepeatedUntilItsDeadlineAndNoAttemptOutlastsThat() {
    reopen(builder -> builder.timeout(Duration.ofMillis(100)));
    always(HeadsCall.class, throwing(down));

    assertThatThrownBy(() -> wallets.get("w1"))
        .isInstanceOf(DeadlineExceededException.class)
        .hasMessageContaining("100 ms")
        .hasCause(down);

    assertThat(millis()).isEqualTo(100);
    assertThat(calls(HeadsCall.class))
        .map(call -> call.timeout().toMillis())
        .containsExactly(100L, 85L, 65L, 35L);
    assertThat(heard(Event.Retried.class)).hasSize(4);
  }

  @Test
  void theBoundOnAllWaitingWritesHoldsAndEveryEndFreesAPlace() {
    reopen(builder -> builder.maxWaitingWrites(2));
    for (int round = 0; round < 2; round++) {
      var waiting =
          Stream.of("a", "b")
              .map(
                  id ->
                      wallets
                          .async()
                          .createOrUpdate(id, wallet -> Wallet.of(0), WriteOptions.defaults()))
              .toList();
      assertThatThrownBy(() -> wallets.update("w1", deposit(1)))
          .isInstanceOf(OverloadedException.class)
          .hasMessageContaining("the limit is 2, 1 for one record");
      waiting.forEach(this::join);
      wallets.update("w1", deposit(1));
    }
    assertThat(head().latest()).isEqualTo(3);
  }

  @Test
  void aWithdrawnWriteFreesItsPlaceAndLeavesNoRequestBehind() {
    reopen(builder -> builder.maxWaitingWrites(1));
    always(HeadsCall.class, throwing(down));
    var write = wallets.async().update("w1", deposit(1));
    sleep(12);

    assertThat(List.of(write.cancel(true), write.cancel(true))).containsOnly(true);
    heal();
    sleep(1);

    assertThat(wallets.update("w1", deposit(10)).state().balance()).isEqualTo(10);
    assertThat(requests(HeadsCall.class)).containsExactly("heads 2@0", "heads 2@13");
  }

  @Test
  void closeWaitsForWritesOnlyAsLongAsTheyTake() {
    var write = wallets.async().update("w1", deposit(1));

    headway.close();
    headway.close();

    assertThat(join(write).number()).isEqualTo(2);
    assertThat(items()).containsExactly(1L, 2L);
    assertThat(millis()).isEqualTo(20);
  }

  @Test
  void closeEndsWhatOutlastsItsTimeout() {
    reopen(builder -> builder.timeout(Duration.ofMillis(100)));
    always(HeadsCall.class, throwing(down));
    var write = wallets.async().update("w1", deposit(1), within(60_000));

    headway.close();

    assertThat(failure(write))
        .isInstanceOf(CallAbortedException.class)
        .hasMessageContaining("closed");
    assertThat(millis()).isEqualTo(100);
  }

  @Test
  void aClosedInstanceMakesNoRequest() {
    Timeline<String> devices = headway.timeline("DEVICE", String.class);
    Inbox<String> inbox = headway.conversations(String.class).of("ann");
    headway.close();

    for (Runnable call :
        List.<Runnable>of(
            () -> wallets.getAll(List.of("w1")),
            () -> wallets.lookup("w1", "r1"),
            () -> wallets.audit(ScanOptions.defaults()),
            () -> devices.record("d1", "up"),
            () -> devices.recordAll(List.of()),
            () -> devices.latest("d1"),
            () -> devices.erase("d1"),
            () -> inbox.touch("c1"))) {
      assertThatThrownBy(call::run).isInstanceOf(CallAbortedException.class);
    }
    assertThat(requests()).isEmpty();
    assertThat(millis()).isZero();
  }

  @Test
  void aFunctionMayUseItsOwnRecordThroughAnotherInstance() {
    assertThat(
            wallets
                .update("w1", wallet -> Wallet.of(rival.get("w1").orElseThrow().number()))
                .state())
        .isEqualTo(Wallet.of(1));
  }

  @Test
  void aFunctionsInterruptAbortsNeitherItsCallerNorTheCommit() {
    List<Thread> threads = new ArrayList<>();
    wallets.update(
        "w1",
        wallet -> {
          threads.add(Thread.currentThread());
          Thread.currentThread().interrupt();
          return Wallet.of(5);
        });

    assertThat(threads).hasSize(1).doesNotContain(Thread.currentThread());
    assertThat(Thread.interrupted()).isFalse();
    assertThat(wallets.get("w1").orElseThrow().state()).isEqualTo(Wallet.of(5));
  }

  @Test
  void anErrorFromACodecFailsOnlyItsCall() {
    Codec<Wallet> broken =
        Codecs.ofMaps(
            wallet -> Map.of(),
            map -> {
              throw new LinkageError("no such class");
            });
    var failing = headway.records("WALLET", broken).async().update("w1", deposit(1));

    assertThat(wallets.update("w1", deposit(1)).number()).isEqualTo(2);
    assertThat(failure(failing))
        .isInstanceOf(UnreadableStateException.class)
        .hasMessageContainingAll("WALLET#w1", "no such class");
  }

  @Test
  void aFullBacklogHoldsWritersUpUntilItsItemsAreWritten() {
    always(WriteCall.class, throwing(down));
    Wallet large = new Wallet("x".repeat(390_000), 0);
    IntStream.range(0, 43).forEach(i -> wallets.create("large" + i, large));

    assertThatThrownBy(() -> wallets.update("w1", deposit(1), within(500)))
        .isInstanceOf(DeadlineExceededException.class)
        .hasCause(down);
    heal();
    assertThat(wallets.update("w1", deposit(1)).number()).isEqualTo(2);
  }

  @Test
  void aSlowFunctionDoesNotStretchThePauseAfterItsCommit() {
    reopen(builder -> builder);
    var slow =
        wallets
            .async()
            .update(
                "w1",
                wallet -> {
                  sleep(2000);
                  return wallet;
                });
    sleep(100);

    assertThat(wallets.update("w1", deposit(1), within(2700)).number())
        .isEqualTo(join(slow).number() + 1);
  }

  @Test
  void writesThatHaveEndedLeaveNoTimerBehind() {
    storage.setHistoryMode(HistoryMode.TRANSACTION);
    burst(2, i -> wallets.async().update("w1", deposit(1)));
    sleep(1);
    burst(2, i -> wallets.async().update("w1", deposit(1)));
    sleep(10);
    assertThat(scheduler.pending()).isZero();

    once(CommitCall.class, call -> new CommitResult.TryAgain(down));
    assertThatThrownBy(() -> wallets.update("w1", deposit(1), within(11)))
        .isInstanceOf(DeadlineExceededException.class);
    sleep(1);
    assertThat(scheduler.pending()).isZero();
  }

  @Test
  void aRejectedCommitIsNotSentAgainSoLateThatItsOutcomeWouldBeUnknown() {
    always(CommitCall.class, call -> new CommitResult.TryAgain(down));

    for (int millis = 100; millis < 500; millis += 3) {
      assertThat(failure(wallets.async().update("w1", deposit(1), within(millis))))
          .isInstanceOf(DeadlineExceededException.class)
          .hasCause(down);
    }
  }

  @Test
  void aSecondCloseReturnsOnlyWhenTheFirstHasFlushed() {
    var write = wallets.async().update("w1", deposit(1));
    var first = meanwhile(headway::close);
    sleep(1);

    headway.close();

    assertThat(items()).containsExactly(1L, 2L);
    assertThat(join(write).number()).isEqualTo(2);
    join(first);
  }
}
