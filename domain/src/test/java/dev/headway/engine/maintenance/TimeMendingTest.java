package dev.headway.engine.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.Entry;
import dev.headway.port.StoredVersion;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The mending of times from a clock that was a year ahead. */
class TimeMendingTest extends Rig {
  private static final Instant AHEAD = NOON.plus(Duration.ofDays(365));

  @Test
  void versionsThatOnlyTheHeadHasAreFoundAndMendedThere() {
    now = AHEAD;
    always(WriteCall.class, throwing(new StoreRejectedException("denied", null)));
    wallets.create("w1", Wallet.of(0));
    wallets.update("w1", Wallet.deposit(1), WriteOptions.requestId("r1"));
    now = NOON;

    assertThat(rival.audit("w1")).map(Finding::problem).contains(Finding.Problem.FUTURE_TIME);
    rival.mend("w1");

    assertThat(head().carried()).allMatch(version -> version.time().equals(NOON));
    assertThat(times()).containsExactly(NOON, NOON);
  }

  @Test
  void aMendThatWasCutShortGoesOnWithTheTimeThatItBeganWith() {
    now = AHEAD;
    rivalWrites(3);
    now = NOON;
    List<Entry> wrong = List.of(store.version(KEY, 1, ANY).orElseThrow());
    rival.mend("w1");
    store.write(wrong, ANY);
    now = NOON.plusSeconds(60);
    rivalWrites(1);
    now = NOON.plusSeconds(120);

    assertThat(wallets.mend("w1")).singleElement().matches(Finding::mended);

    assertThat(times()).containsExactly(NOON, NOON, NOON, NOON.plusSeconds(60));
    assertThat(requests(CommitCall.class)).isEmpty();
    assertThat(calls(WriteCall.class))
        .flatMap(call -> call.args().entries())
        .map(Entry::version)
        .containsExactly(1L);
  }

  @Test
  void anInstanceThatLacksARequiredIndexDoesNotChangeTheHeadsTime() {
    Index<Wallet> byTime =
        Index.of("GSI2", (id, wallet, time) -> IndexKeys.of(Key.of("all"), Key.of(time)));
    Records<Wallet> indexed = other.records("WALLET", Wallet.class, RecordOptions.index(byTime));
    indexed.repairIndexes(ScanOptions.defaults());
    now = AHEAD;
    indexed.create("w1", Wallet.of(0));
    now = NOON;

    assertThatThrownBy(() -> wallets.mend("w1")).isInstanceOf(LayoutMismatchException.class);
  }

  private List<Instant> times() {
    return store.versions(KEY, 1, 9, 9, ANY).items().stream().map(StoredVersion::time).toList();
  }
}
