package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.InvalidInputException;
import dev.headway.paging.Page;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.records.History;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reading versions back. */
abstract class HistoryContract extends Fixture {
  record Blob(int index, String text) {}

  HistoryContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void twelveVersionsComeInOrder() {
    writeVersions("w1", 12);
    History<Wallet> history = rival.history("w1");

    assertThat(rival.get("w1").orElseThrow().number()).isEqualTo(12);
    assertThat(numbers(history.stream())).isEqualTo(range(1, 12));
    assertThat(numbers(history.range(9, 11).stream())).containsExactly(9L, 10L, 11L);
    assertThat(numbers(history.newestFirst().range(10, 99).stream()))
        .containsExactly(12L, 11L, 10L);
    assertThat(history.range(13, 20).stream()).isEmpty();
    assertThat(rival.history("nobody").page(5)).isEqualTo(new Page<>(List.of(), Optional.empty()));
  }

  @Test
  void pagesContinueInAnotherInstanceAndEndWithoutACursor() {
    writeVersions("w1", 6);
    Page<Version<Wallet>> first = wallets.history("w1").newestFirst().page(3);
    wallets.update("w1", deposit(1));
    Page<Version<Wallet>> second =
        rival.history("w1").newestFirst().page(3, first.cursor().orElseThrow());

    assertThat(numbers(first.items().stream())).containsExactly(6L, 5L, 4L);
    assertThat(numbers(second.items().stream())).containsExactly(3L, 2L, 1L);
    assertThat(second.cursor()).isEmpty();
  }

  @Test
  void aDamagedOrForeignCursorAndABadPageSizeAreRefused() {
    writeVersions("w1", 3);
    History<Wallet> history = wallets.history("w1");
    String cursor = history.page(1).cursor().orElseThrow();

    for (String damaged :
        List.of(cursor.substring(0, cursor.length() - 2), "A" + cursor, "?", "AA")) {
      assertThatThrownBy(() -> history.page(1, damaged))
          .isInstanceOf(InvalidCursorException.class)
          .hasMessageContaining("WALLET#w1");
    }
    assertThatThrownBy(() -> wallets.history("w2").page(1, cursor))
        .isInstanceOf(InvalidCursorException.class);
    assertThatThrownBy(() -> history.newestFirst().page(1, cursor))
        .isInstanceOf(InvalidCursorException.class);
    assertThatThrownBy(() -> history.page(0)).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> history.page(1_000_000)).isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> history.range(3, 1)).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void thirtyVersionsOfAHundredKilobytesAllComeOnce() {
    Records<Blob> blobs = headway.records("BLOB", Blob.class);
    List<Blob> written =
        IntStream.range(0, 30)
            .mapToObj(i -> new Blob(i, String.valueOf((char) ('A' + i)).repeat(100_000)))
            .toList();
    written.stream()
        .map(blob -> blobs.async().createOrUpdate("b1", before -> blob, WriteOptions.defaults()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(blobs.history("b1").stream().map(Version::state).toList().equals(written)).isTrue();
    assertThat(numbers(blobs.history("b1").page(30).items().stream())).isEqualTo(range(1, 30));
  }

  @Test
  void aStreamReadsNothingUntilItIsConsumed() {
    writeVersions("w1", 3);
    headway.flush();
    probe.takeCalls();

    Stream<Version<Wallet>> stream = wallets.history("w1").stream();

    assertThat(probe.takeCalls()).isEmpty();
    assertThat(stream.findFirst()).isPresent();
    assertThat(probe.takeCalls()).containsExactly(HeadsCall.class, VersionsCall.class);
  }

  @Test
  void aWriterThatDiesBeforeItsBackgroundWritesLosesNothing() {
    probe.cut(WriteCall.class);
    writeVersions("w1", 4);
    assertThat(balances("w1")).isEqualTo(range(1, 4));

    Headway next = another();
    next.records("WALLET", Wallet.class).update("w1", deposit(1));
    next.flush();

    assertThat(storage.versions().versions(new RecordKey("WALLET", "w1"), 1, 5, 5, TIMEOUT).items())
        .extracting(version -> version.state().number("balance"))
        .isEqualTo(range(1, 5));
  }

  @Test
  void aVersionThatIsBrieflyInvisibleIsAwaitedAndOneThatIsGoneIsDamage() {
    writeVersions("w1", 3);
    headway.flush();
    wallets.update("w1", deposit(1));
    Interceptor<VersionsCall, Slice<StoredVersion, Long>> nothing =
        real -> new Slice<>(List.of(), null);

    probe.once(VersionsCall.class, nothing);
    assertThat(numbers(wallets.history("w1").stream())).isEqualTo(range(1, 4));

    probe.always(VersionsCall.class, nothing);
    assertThatThrownBy(() -> wallets.history("w1").page(10))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContainingAll("WALLET#w1", "version 1");
  }

  @Test
  void timesNeverDecreaseWhateverTheClocksSay() {
    Instant late = NOON.plusSeconds(30);
    open(Headway.builder(storage).clock(InstantSource.fixed(late)))
        .records("WALLET", Wallet.class)
        .create("w1", Wallet.of(0));
    Headway slow = open(Headway.builder(storage).clock(InstantSource.fixed(NOON.minusSeconds(30))));

    assertThat(slow.records("WALLET", Wallet.class).update("w1", deposit(1)).time())
        .isEqualTo(late);
  }

  private void writeVersions(String id, int count) {
    wallets.create(id, Wallet.of(1));
    IntStream.range(1, count).forEach(i -> wallets.update(id, deposit(1)));
  }
}
