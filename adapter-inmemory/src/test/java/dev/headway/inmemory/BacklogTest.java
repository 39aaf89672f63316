package dev.headway.inmemory;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.MissingCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Probe;
import dev.headway.contract.Wallet;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.Head;
import dev.headway.port.HistoryMode;
import dev.headway.port.RecordKey;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the background writer does when the store will not take history items. */
class BacklogTest {
  private static final RecordKey KEY = new RecordKey("WALLET", "w1");
  private static final Duration SHORT = Duration.ofMillis(300);

  private final InMemoryStorage storage = InMemoryStorage.create(HistoryMode.AFTER_UPDATE);
  private final Probe probe = new Probe(storage);
  private final Headway headway = Headway.on(probe.storage());
  private final Records<Wallet> wallets = headway.records("WALLET", Wallet.class);

  @AfterEach
  void close() {
    probe.heal();
    headway.close();
  }

  @Test
  void theHeadStopsGrowingAndWritersWaitUntilItemsCanBeWritten() {
    probe.cut(WriteCall.class);
    wallets.create("w1", Wallet.of(0));
    WriteOptions briefly = WriteOptions.defaults().withTimeout(SHORT);

    assertThatThrownBy(
            () -> IntStream.range(0, 1000).forEach(i -> wallets.update("w1", deposit(1), briefly)))
        .isInstanceOf(DeadlineExceededException.class)
        .hasMessageContaining("no network");
    assertThat(head().carried()).hasSizeBetween(10, 50).hasSize((int) head().latest());
    assertThatThrownBy(() -> headway.flush(SHORT))
        .isInstanceOf(DeadlineExceededException.class)
        .hasMessageContaining("nothing is lost");

    probe.heal();
    headway.flush();
    wallets.update("w1", deposit(1));
    assertThat(head().carried()).hasSize(1);
  }

  @Test
  void aRefusedWriteFailsNoCommitAndRestsUntilTheNextFlush() {
    probe.always(
        WriteCall.class,
        real -> {
          throw new StoreRejectedException("access is denied", null);
        });
    assertThat(wallets.create("w1", Wallet.of(0)).number()).isEqualTo(1);

    assertThatThrownBy(headway::flush)
        .isInstanceOf(StoreRejectedException.class)
        .hasMessageContaining("access is denied");
    assertThatThrownBy(headway::flush).isInstanceOf(StoreRejectedException.class);
    assertThat(probe.takeCalls()).filteredOn(WriteCall.class::equals).hasSizeBetween(2, 3);
    assertThatThrownBy(
            () -> IntStream.range(0, 1000).forEach(i -> wallets.update("w1", deposit(1))))
        .isInstanceOf(StoreRejectedException.class)
        .hasMessageContainingAll("WALLET#w1", "access is denied");

    probe.heal();
    headway.flush();
    assertThat(storage.versions().version(KEY, 1, SHORT)).isPresent();
  }

  @Test
  void aWriterLooksForARivalsItemsAndDoesNotWriteThemAgain() {
    try (Headway first = Headway.on(storage)) {
      first.records("WALLET", Wallet.class).create("w1", Wallet.of(0));
    }

    wallets.update("w1", deposit(1));
    headway.flush();

    assertThat(probe.takeCalls())
        .containsExactlyInAnyOrder(
            HeadsCall.class, CommitCall.class, MissingCall.class, WriteCall.class);
  }

  @Test
  void writersThatEachWriteOnceKeepTheHeadSmall() {
    wallets.create("w1", Wallet.of(0));
    for (int i = 0; i < 200; i++) {
      try (Headway once = Headway.on(storage)) {
        once.records("WALLET", Wallet.class).update("w1", deposit(1));
      }
      assertThat(head().carried()).hasSizeLessThan(40);
    }
  }

  @Test
  void aStateTooLargeToCarryWaitsForItsPredecessorsItem() {
    wallets.create("w1", new Wallet("a".repeat(10_000), 0));
    for (char owner = 'b'; owner < 'f'; owner++) {
      Wallet next = new Wallet(String.valueOf(owner).repeat(10_000), 0);
      wallets.update("w1", wallet -> next);
      assertThat(head().carried()).hasSize(1);
    }
  }

  private Head head() {
    return storage.versions().head(KEY, SHORT);
  }
}
