package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.testbed.network.TransactionLocks;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Turns among processes whose transactions keep a record locked for most of each call. */
class LockedRecordTest {
  private static final int RIVALS = 3;
  private static final int WRITES = 5;
  private static final int MOST_WINS = 1500;

  private final TestTable table = TestTable.create(Setup.MOTO_TRANSACTION);
  private final TransactionLocks locks = new TransactionLocks(Duration.ofMillis(20), 0.9);

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void updatesInTransactionMode() {
    table.wallets(table.raw).create("a", Wallet.of(0));

    assertTurns(headway -> headway.records("WALLET", Wallet.class).update("a", Wallet.deposit(1)));
  }

  @Test
  void posts() {
    table.open().conversations(String.class).of("ann").start("c1", "");

    assertTurns(headway -> headway.conversations(String.class).of("ann").post("c1", "hello"));
  }

  @Test
  void transfers() {
    List.of("a", "b").forEach(id -> table.wallets(table.raw).create(id, Wallet.of(0)));

    assertTurns(
        headway -> {
          Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
          List<Ref<Wallet>> both = List.of(wallets.ref("a"), wallets.ref("b"));
          headway
              .transactions()
              .run(
                  both,
                  transaction ->
                      both.forEach(
                          ref ->
                              transaction.set(ref, Wallet.deposit(1).apply(transaction.get(ref)))));
        });
  }

  /**
   * One process writes without a pause, and each of the others must get its few writes in between.
   */
  private void assertTurns(Consumer<Headway> write) {
    table.network = locks;
    Headway busy = table.open();
    write.accept(busy);
    AtomicInteger wins = new AtomicInteger();
    Queue<Integer> waits = new ConcurrentLinkedQueue<>();
    CompletableFuture<?> rivals =
        CompletableFuture.allOf(
            Stream.generate(table::open)
                .limit(RIVALS)
                .map(
                    rival ->
                        CompletableFuture.runAsync(
                            () -> {
                              for (int i = 0; i < WRITES; i++) {
                                int before = wins.get();
                                write.accept(rival);
                                waits.add(wins.get() - before);
                                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                              }
                            },
                            task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new));

    while (!rivals.isDone() && wins.incrementAndGet() < MOST_WINS) {
      write.accept(busy);
    }
    rivals.join();

    assertThat(locks.rejections()).isPositive();
    assertThat(waits)
        .as("the busy process's commits during each call of another")
        .hasSize(RIVALS * WRITES)
        .allMatch(commits -> commits < 60);
  }
}
