package dev.headway.engine.queue;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.WalletRig;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.OverloadedException;
import dev.headway.records.Ref;
import dev.headway.records.WriteOptions;
import dev.headway.transactions.TransactionResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One thread's writes to a record apply in the order of its calls, whichever queues they pass. */
class CallOrderTest extends WalletRig {
  @BeforeEach
  void createOthers() {
    wallets.create("w2", Wallet.of(0));
    wallets.create("w3", Wallet.of(0));
    settle();
  }

  @Test
  void aTransferSeesTheDepositsThatWereStartedBeforeIt() {
    var first = wallets.async().update("w1", deposit(50));
    sleep(1);
    var second = wallets.async().update("w1", deposit(50));

    assertThat(join(transfer("w1", "w2", 100)).refusal()).isEmpty();
    assertThat(List.of(join(first).number(), join(second).number())).containsExactly(2L, 3L);
  }

  @Test
  void aChainOfTransfersAndABlockingWriteKeepTheirOrder() {
    var funded = wallets.async().update("w3", deposit(7));
    var first = transfer("w3", "w2", 7);
    var second = transfer("w2", "w1", 7);
    var third = transfer("w2", "w1", 7);

    assertThat(wallets.update("w1", deposit(1)).state().balance()).isEqualTo(8);
    assertThat(join(funded).number()).isEqualTo(2);
    assertThat(Stream.of(first, second, third).map(each -> join(each).refusal().isPresent()))
        .containsExactly(false, false, true);
  }

  @Test
  void writesToOneQueueStillShareACommitBehindATransfer() {
    var transfer = transfer("w1", "w2", 0);

    burst(3, i -> wallets.async().update("w1", deposit(1)));

    assertThat(transfer).isDone();
    assertThat(commitSizes()).containsExactly(1, 3);
  }

  @Test
  void withdrawingAWriteInTheMiddleKeepsTheOthersInOrder() {
    before(CommitCall.class, () -> sleep(300));
    var slow = wallets.async().update("w1", deposit(5));
    var withdrawn = transfer("w1", "w2", 1);
    assertThat(withdrawn.cancel(false)).isTrue();

    assertThat(join(transfer("w1", "w3", 5)).refusal()).isEmpty();
    assertThat(slow).isDone();
    assertThat(wallets.get("w2").orElseThrow().number()).isEqualTo(1);
  }

  @Test
  void aWriteThatWaitsForAnEarlierOneEndsByItsOwnDeadline() {
    before(CommitCall.class, () -> sleep(300));
    var slow = transfer("w1", "w2", 0);

    assertThat(failure(wallets.async().update("w1", deposit(1), within(50))))
        .isInstanceOf(DeadlineExceededException.class);
    assertThat(millis()).isEqualTo(50);
    join(slow);
    assertThat(wallets.update("w1", deposit(2)).state().balance()).isEqualTo(2);
  }

  @Test
  void writesThatWaitForAnEarlierOneCountAgainstTheirQueuesBound() {
    reopen(builder -> builder.maxWaitingWrites(8));
    var transfer = transfer("w1", "w2", 0);

    assertThat(
            burst(
                3,
                i ->
                    wallets
                        .async()
                        .update("w1", deposit(1))
                        .handle((result, error) -> error instanceof OverloadedException)))
        .containsExactly(false, false, true);
    assertThat(transfer).isCompleted();
  }

  @Test
  void thousandsOfWithdrawnWritesLeaveTheirThreadAndTheirQueueUsable() {
    reopen(builder -> builder.maxWaitingWrites(40_000));
    var slow = transfer("w1", "w2", 0);
    for (int i = 0; i < 12_000; i++) {
      assertThat(wallets.async().update("w1", deposit(1)).cancel(false)).isTrue();
    }

    assertThat(wallets.update("w1", deposit(2)).state().balance()).isEqualTo(2);
    assertThat(slow).isCompleted();
  }

  private CompletableFuture<TransactionResult<String>> transfer(
      String from, String to, long amount) {
    Ref<Wallet> source = wallets.ref(from);
    Ref<Wallet> target = wallets.ref(to);
    return headway
        .transactions()
        .start(
            List.of(source, target),
            String.class,
            transaction -> {
              if (transaction.get(source).balance() < amount) {
                transaction.refuse("no funds");
              }
              transaction.set(source, deposit(-amount).apply(transaction.get(source)));
              transaction.set(target, deposit(amount).apply(transaction.get(target)));
            },
            WriteOptions.defaults());
  }
}
