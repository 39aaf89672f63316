package dev.headway.engine.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.Finding;
import dev.headway.checks.Finding.Problem;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.ScanCall;
import dev.headway.contract.PortCall.VersionCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.Entry;
import dev.headway.port.HistoryMode;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.state.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An audit beside writers, and a scan's pace. */
class AuditTest extends Rig {
  @Test
  void twentyGapsAreListedAndTheRestAreCountedWithoutWaitingForThem() {
    rivalWrites(43);
    deleteItems(LongStream.rangeClosed(1, 20).map(i -> 2 * i).toArray());
    assertThat(wallets.audit("w1")).hasSize(20).endsWith(gap("versions 40 to 40 are missing"));

    rivalWrites(2);
    deleteItems(42, 44);
    settle();
    assertThat(wallets.audit("w1")).hasSize(21).endsWith(gap("2 more gaps"));
    assertThat(requests(VersionCall.class)).hasSize(20 * 8);
  }

  @Test
  void whatTheHeadCarriesIsUnwrittenAndSplitsAGap() {
    rivalWrites(2);
    once(WriteCall.class, throwing(new StoreRejectedException("denied", null)));
    for (int i = 0; i < 3; i++) {
      wallets.update("w1", Wallet.deposit(1));
      settle();
    }
    deleteItems(2, 4);

    assertThat(wallets.audit("w1"))
        .containsExactly(
            new Finding(
                "w1", Problem.UNWRITTEN, "1 carried versions or request ids have no item", false),
            gap("versions 2 to 2 are missing"),
            gap("versions 4 to 4 are missing"));
    assertThat(items()).containsExactly(1L, 5L);
  }

  @Test
  void anItemThatAppearsOrIsPrunedMeanwhileIsNoGap() {
    rivalWrites(4);
    List<Entry> late = deleteItems(2, 4);
    once(VersionCall.class, call -> Optional.empty());
    before(VersionCall.class, () -> store.write(late, ANY));
    assertThat(wallets.mend("w1")).isEmpty();

    deleteItems(2);
    before(VersionCall.class, () -> keepingLast(other, 3).update("w1", Wallet.deposit(1)));
    assertThat(wallets.audit("w1")).isEmpty();
  }

  @Test
  void aGapAtTheFloorIsOne() {
    rivalWrites(3);
    keepingLast(other, 2).update("w1", Wallet.deposit(1));
    other.flush();
    deleteItems(3);

    assertThat(wallets.audit("w1")).containsExactly(gap("versions 3 to 3 are missing"));
  }

  @Test
  void theNewestVersionIsRestoredFromTheHeadOnlyByAMend() {
    rivalWrites(2);
    deleteItems(2);

    assertThat(wallets.audit("w1")).containsExactly(gap("version 2 has no item"));
    assertThat(items()).containsExactly(1L);
    assertThat(wallets.mend("w1")).singleElement().matches(Finding::mended);
    assertThat(items()).containsExactly(1L, 2L);
  }

  @Test
  void aMendThatAnEraseOvertakesRemovesWhatItRestored() {
    rivalWrites(2);
    deleteItems(2);
    before(
        WriteCall.class,
        () -> {
          rival.erase("w1");
          other.flush();
        });

    assertThat(wallets.mend("w1"))
        .map(Finding::problem)
        .containsExactly(Problem.GAP, Problem.LEFTOVER);
    assertThat(items()).containsExactly(3L);
  }

  @Test
  void aSoundRecordTakesThreeRequestsAndAttributesThatOtherCodeAddedAreNoDamage() {
    rivalWrites(3);
    tamper(KEY, state -> state.with("extra", Value.Num.of(1)));

    assertThat(wallets.mend("w1")).isEmpty();
    assertThat(requests()).containsExactly("heads@0", "versions@10", "versions@20");
  }

  @Test
  void aScanKeepsToItsRateCountingHistoryAndWhatHeadsCarry() {
    wallets.create("a", Wallet.of(0));
    rival.create("b", Wallet.of(0));
    rivalWrites(5);
    settle();
    latency = 0;

    ScanReport report = wallets.audit(ScanOptions.defaults().withItemsPerSecond(2));

    assertThat(report)
        .extracting(ScanReport::records, ScanReport::found, ScanReport::cursor)
        .containsExactly(3L, 0L, Optional.empty());
    assertThat(requests(ScanCall.class)).containsExactly("scan@0", "scan@3500");
    assertThat(millis()).isEqualTo(7000);
  }

  @Test
  void aScanOfLargeItemsKeepsToItsReadUnits() {
    IntStream.range(0, 300).forEach(i -> rival.create("w" + i, new Wallet("x".repeat(12_000), 0)));
    settle();
    latency = 0;
    always(
        ScanCall.class,
        call -> {
          var slice = call.proceed();
          return new Slice<>(slice.items(), slice.resume(), 3.0 * slice.items().size());
        });

    assertThat(wallets.verifyIndexes(ScanOptions.defaults()).records()).isEqualTo(300);

    // Each head takes three units in the scan and three to read, at 500 a second.
    assertThat(requests(ScanCall.class))
        .containsExactly("scan@0", "scan@1200", "scan@2196", "scan@3192");
  }

  @Test
  void aScanStopsAtItsBudgetAndItsCursorFitsOnlyItsPurpose() {
    IntStream.range(0, 5).forEach(i -> rival.create("w" + i, Wallet.of(0)));

    ScanReport report = wallets.verifyIndexes(ScanOptions.defaults().withMaxItems(2));
    ScanOptions rest = ScanOptions.defaults().withCursor(report.cursor().orElseThrow());

    assertThat(List.of(report.records(), wallets.verifyIndexes(rest).records()))
        .containsExactly(2L, 3L);
    assertThatThrownBy(() -> wallets.repairIndexes(rest))
        .isInstanceOf(InvalidCursorException.class)
        .hasMessageStartingWith("repair of record type WALLET");
    assertThatThrownBy(() -> wallets.audit(rest)).hasMessageStartingWith("audit of");
  }

  @Test
  void aScanListsAThousandFindingsAndCountsTheRest() {
    IntStream.range(0, 1002).forEach(i -> rival.create("w" + i, Wallet.of(0)));
    Index<Wallet> all =
        Index.of("GSI2", (id, wallet, time) -> IndexKeys.of(Key.of("all"), Key.of(id)));

    ScanReport report =
        headway
            .records("WALLET", Wallet.class, RecordOptions.index(all))
            .verifyIndexes(ScanOptions.defaults());

    assertThat(report.findings()).hasSize(1000);
    assertThat(report.found()).isEqualTo(1002);
  }

  @Test
  void aDamagedHeadOrStateIsAFindingAndStopsNoScan() {
    Stream.of("a", "damaged", "z").forEach(id -> rival.create(id, Wallet.of(0)));
    other.records("WALLET", String.class).create("no wallet", "");
    always(
        HeadsCall.class,
        call -> {
          if (call.args().keys().contains(new RecordKey("WALLET", "damaged"))) {
            throw new DamagedDataException("its head is malformed", null);
          }
          return call.proceed();
        });
    Index<Wallet> none = Index.of("GSI2", (id, wallet, time) -> Optional.empty());

    ScanReport report =
        headway
            .records("WALLET", Wallet.class, RecordOptions.index(none))
            .verifyIndexes(ScanOptions.defaults());

    assertThat(report.records()).isEqualTo(4);
    assertThat(report.findings())
        .hasSize(2)
        .startsWith(new Finding("damaged", Problem.UNREADABLE, "its head is malformed", false))
        .allMatch(finding -> finding.problem() == Problem.UNREADABLE);
  }

  @Test
  void aGapEndsWhereTheHeadsVersionsBeginAndTheNewestIsMissedBesideThem() {
    always(WriteCall.class, throwing(down));
    wallets.create("w1", Wallet.of(0));

    storage.setHistoryMode(HistoryMode.TRANSACTION);
    wallets.update("w1", Wallet.deposit(1));
    assertThat(wallets.audit("w1")).map(Finding::problem).containsExactly(Problem.UNWRITTEN);

    wallets.update("w1", Wallet.deposit(1));
    deleteItems(2, 3);
    assertThat(wallets.audit("w1"))
        .hasSize(3)
        .endsWith(gap("versions 2 to 2 are missing"), gap("version 3 has no item"));
  }

  @Test
  void aCarriedVersionThatHasExpiredNeedsNoItem() {
    Records<Wallet> brief =
        headway.records("WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepFor(ANY));
    always(WriteCall.class, throwing(down));
    brief.create("w1", Wallet.of(0));
    brief.update("w1", Wallet.deposit(1));
    now = NOON.plus(ANY);

    assertThat(brief.audit("w1"))
        .map(Finding::detail)
        .containsExactly("1 carried versions or request ids have no item");
  }

  private static Finding gap(String detail) {
    return new Finding("w1", Problem.GAP, detail, false);
  }
}
