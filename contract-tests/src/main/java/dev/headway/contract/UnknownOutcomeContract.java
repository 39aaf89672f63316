package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.CommitResult;
import dev.headway.records.Fate;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lost replies and late requests, injected at the port. */
abstract class UnknownOutcomeContract extends Fixture {

  UnknownOutcomeContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void createWallet() {
    wallets.create("w1", Wallet.of(100));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4})
  void aLostReplyIsAppliedOnceHoweverFarRivalsMoveOn(int rivalDeposits) {
    Headway other = another();
    AtomicInteger runs = new AtomicInteger();
    loseNextReply(
        () -> {
          for (int i = 0; i < rivalDeposits; i++) {
            other.records("WALLET", Wallet.class).update("w1", deposit(5));
            other.flush();
          }
        });

    Version<Wallet> version =
        wallets.update("w1", wallet -> deposit(10L * runs.incrementAndGet()).apply(wallet));

    assertThat(version.number()).isEqualTo(2);
    assertThat(runs).hasValue(1);
    assertThat(balances("w1"))
        .startsWith(100L, 110L)
        .hasSize(2 + rivalDeposits)
        .endsWith(110L + 5L * rivalDeposits);
  }

  @Test
  void aLostRequestThatARivalOvertakesIsDecidedAgain() {
    probe.once(
        CommitCall.class,
        real -> {
          rival.update("w1", deposit(5));
          return LOST;
        });

    assertThat(wallets.update("w1", deposit(10)).number()).isEqualTo(3);
    assertThat(balances("w1")).containsExactly(100L, 105L, 115L);
  }

  @Test
  void aCommitThatIsDeliveredTwiceIsAppliedOnce() {
    probe.once(
        CommitCall.class,
        real -> {
          real.proceed();
          return real.proceed();
        });

    assertThat(wallets.update("w1", deposit(10)).number()).isEqualTo(2);
    assertThat(balances("w1")).containsExactly(100L, 110L);
  }

  @Test
  void anOutageAfterTheWriteIsUnknownAndSettlesAsApplied() {
    loseNextReply(() -> {});
    probe.cut(CommitCall.class, HeadsCall.class);

    String ticket = unknown(() -> wallets.update("w1", deposit(10), briefly()));

    assertThat(rival.settle(ticket))
        .isEqualTo(new Fate.Applied<>(rival.version("w1", 2).orElseThrow()));
    probe.heal();
    assertThat(wallets.update("w1", deposit(1)).state().balance()).isEqualTo(111);
  }

  @ParameterizedTest
  @ValueSource(strings = {"w1", "new"})
  void aWriteSettledAsNotAppliedCannotLandLater(String id) {
    Supplier<CommitResult> late = holdBackCommit();
    String ticket = unknown(() -> wallets.createOrUpdate(id, wallet -> Wallet.of(666), briefly()));

    assertThat(rival.settle(ticket)).isEqualTo(new Fate.NotApplied<>());

    assertThat(late.get()).isInstanceOf(CommitResult.Conflict.class);
    assertThat(balances(id)).doesNotContain(666L);
    rival.createOrUpdate(id, wallet -> Wallet.of(1));
    assertThat(rival.settle(ticket)).isEqualTo(new Fate.NotApplied<>());
    assertThat(numbers(rival.history(id).stream())).startsWith(1L);
  }

  @Test
  void aRequestIdSettlesWithoutItsTicketAndCanThenBeUsed() {
    Supplier<CommitResult> late = holdBackCommit();
    String ticket = unknown(() -> wallets.update("w1", deposit(10), briefly().withRequestId("r1")));

    assertThat(rival.settle("w1", "r1")).isEqualTo(new Fate.NotApplied<>());
    assertThat(late.get()).isInstanceOf(CommitResult.Conflict.class);

    Version<Wallet> repeated = rival.update("w1", deposit(10), WriteOptions.requestId("r1"));
    assertThat(rival.settle(ticket)).isEqualTo(new Fate.Applied<>(repeated));
    assertThat(balances("w1")).containsExactly(100L, 110L);
  }

  @Test
  void throttlingUntilTheDeadlineIsNotApplied() {
    probe.always(
        CommitCall.class,
        real -> new CommitResult.TryAgain(new IOException("injected: throttled")));

    assertThatThrownBy(() -> wallets.update("w1", deposit(10), briefly()))
        .isInstanceOf(DeadlineExceededException.class)
        .hasMessageContainingAll("WALLET#w1", "throttled");

    probe.heal();
    assertThat(wallets.update("w1", deposit(1)).state().balance()).isEqualTo(101);
  }

  @Test
  void aWriteInFlightCannotBeCancelledAndAnInterruptLeavesItUnknown() {
    Gate gate = new Gate();
    Thread caller = Thread.currentThread();
    probe.once(
        CommitCall.class,
        real -> {
          caller.interrupt();
          return gate.hold(real);
        });

    String ticket = unknown(() -> wallets.update("w1", deposit(10)));
    assertThat(Thread.interrupted()).isTrue();
    gate.open();

    Gate next = new Gate();
    probe.once(CommitCall.class, next::hold);
    var sent = wallets.async().update("w1", deposit(1));
    next.awaitArrival();
    assertThat(sent.cancel(true)).isFalse();
    next.open();
    assertThat(sent.join().state().balance()).isEqualTo(111);
    assertThat(wallets.settle(ticket)).isInstanceOf(Fate.Applied.class);
  }

  @Test
  void aDamagedOrForeignTicketIsRefused() {
    probe.cut(CommitCall.class);
    String ticket = unknown(() -> wallets.update("w1", deposit(10), briefly()));

    assertThatThrownBy(() -> rival.settle(ticket.substring(1)))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> another().records("OTHER", Wallet.class).settle(ticket))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("WALLET#w1");
  }

  /** Keeps the next commit in the network, and returns what delivers it. */
  private Supplier<CommitResult> holdBackCommit() {
    CompletableFuture<PortRequest<CommitCall, CommitResult>> held = new CompletableFuture<>();
    probe.always(
        CommitCall.class,
        real -> {
          held.complete(real);
          return LOST;
        });
    return () -> held.join().proceed();
  }
}
