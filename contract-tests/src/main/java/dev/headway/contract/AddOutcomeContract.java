package dev.headway.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.port.CommitResult;
import dev.headway.records.Fate;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Adds whose replies are lost, and whose requests come late or twice. */
abstract class AddOutcomeContract extends AddFixture {
  AddOutcomeContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void anAddWhoseReplyIsLostIsAppliedOnceWhateverFollowsIt() {
    for (Runnable meanwhile :
        List.<Runnable>of(
            () -> {},
            () -> othersAdd(2),
            () -> othersAdd(45),
            () -> rival.update("w1", Wallet.deposit(1)))) {
      Version<Wallet> before = written(wallets.add("w1", balance.by(1)));
      onNextAdd(
          real -> {
            var unused = real.get();
            meanwhile.run();
            return LOST;
          });

      Version<Wallet> version = written(wallets.add("w1", balance.by(1000)));

      assertThat(version.number()).isEqualTo(before.number() + 1);
      assertThat(version.state().balance()).isEqualTo(before.state().balance() + 1000);
    }
    assertThat(wallets.get("w1").orElseThrow().state().balance()).isEqualTo(100 + 4 * 1001 + 48);
  }

  @Test
  void aCopyOfARefusedAddCannotLandOnceThereIsStockAgain() {
    AtomicReference<Supplier<CommitResult>> copy = new AtomicReference<>();
    rival.add("w1", balance.by(-100));
    onNextAdd(
        real -> {
          copy.set(real);
          return real.get();
        });

    assertThat(wallets.add("w1", balance.by(-1))).isEqualTo(below("balance", 0, false));
    rival.add("w1", balance.by(10));

    assertThat(requireNonNull(copy.get()).get()).isInstanceOf(CommitResult.Conflict.class);
    assertThat(balances("w1")).containsExactly(100L, 0L, 10L);
  }

  @Test
  void aTicketFindsItsOwnVersionWithinAnEntryThatLandedBehindOthers() {
    Gate gate = new Gate();
    onNextAdd(gate::pass);
    var held = wallets.async().add("w1", balance.by(1));
    gate.awaitArrival();
    WriteOptions brief = WriteOptions.defaults().withTimeout(SHORT.multipliedBy(2));
    var queued =
        LongStream.of(10, 20)
            .mapToObj(amount -> wallets.async().add("w1", balance.by(amount), brief))
            .toList();
    onNextAdd(
        real -> {
          if (hasShortcut()) {
            rival.add("w1", balance.by(0));
          }
          var unused = real.get();
          probe.cut(AddCall.class, CommitCall.class);
          return LOST;
        });
    gate.open();
    held.join();
    List<String> tickets =
        queued.stream()
            .map(future -> failure(future, OutcomeUnknownException.class).ticket())
            .toList();

    for (int more : new int[] {0, 45}) {
      othersAdd(more);
      assertThat(
              tickets.stream()
                  .map(
                      ticket ->
                          ((Fate.Applied<Version<Wallet>>) rival.settle(ticket))
                              .result()
                              .state()
                              .balance()))
          .containsExactly(111L, 131L);
    }
  }

  @Test
  void anAddThatIsSettledAsNotAppliedCannotLandLate() {
    AtomicReference<Supplier<CommitResult>> copy = new AtomicReference<>();
    onNextAdd(
        real -> {
          copy.set(real);
          probe.cut(AddCall.class, CommitCall.class);
          return LOST;
        });
    String ticket = unknown(() -> wallets.add("w1", balance.by(10), briefly()));
    rival.add("w1", balance.by(1));

    assertThat(rival.settle(ticket)).isInstanceOf(Fate.NotApplied.class);

    assertThat(requireNonNull(copy.get()).get()).isInstanceOf(CommitResult.Conflict.class);
    assertThat(balances("w1")).containsExactly(100L, 101L);
  }

  @Test
  void anAddInDoubtStaysUnknownIfItsVersionsArePruned() {
    Headway pruner = another();
    Records<Wallet> brief =
        pruner.records("WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepLast(1));
    onNextAdd(
        real -> {
          var unused = real.get();
          brief.update("w1", Wallet.deposit(1));
          brief.update("w1", Wallet.deposit(1));
          pruner.flush();
          return LOST;
        });

    assertThatThrownBy(() -> wallets.add("w1", balance.by(10)))
        .isInstanceOf(OutcomeUnknownException.class);
    assertThat(balances("w1")).containsExactly(112L);
  }
}
