package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.checks.Finding.Problem;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.port.HistoryMode;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.records.RecordOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Finding and mending what is wrong with stored history. */
abstract class AuditContract extends Fixture {
  AuditContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void aSoundRecordHasNoFindings() {
    write("w1", 3);
    wallets.delete("w1");
    headway.flush();

    assertThat(rival.audit("w1")).isEmpty();
    assertThat(rival.audit("nobody")).isEmpty();
  }

  @Test
  void eachKindOfDamageIsFoundAndOnlyWhatIsKnownIsMended() {
    VersionStore store = storage.versions();
    List.of("sound", "gap", "differs", "carried", "leftover").forEach(id -> write(id, 4));
    store.delete(List.of(item("gap", 2).id()), TIMEOUT);
    store.write(List.of(item("differs", 4).withState(item("differs", 1).state())), TIMEOUT);
    store.delete(List.of(item("carried", 4).id()), TIMEOUT);
    StoredVersion old = item("leftover", 1);
    headway
        .records("WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepLast(2))
        .update("leftover", Wallet.deposit(1));
    headway.flush();
    store.write(List.of(old), TIMEOUT);
    Problem newest =
        store.historyMode() == HistoryMode.AFTER_UPDATE ? Problem.UNWRITTEN : Problem.GAP;

    ScanReport audit = rival.audit(ScanOptions.defaults());
    assertThat(audit)
        .extracting(ScanReport::records, ScanReport::mended, ScanReport::cursor)
        .containsExactly(5L, 0L, Optional.empty());
    assertThat(audit.findings().stream().collect(Collectors.toMap(Finding::id, Finding::problem)))
        .isEqualTo(
            Map.of(
                "gap",
                Problem.GAP,
                "differs",
                Problem.HEAD_DIFFERS,
                "carried",
                newest,
                "leftover",
                Problem.LEFTOVER));

    assertThat(rival.mend("leftover")).singleElement().matches(Finding::mended);
    assertThat(rival.mend(ScanOptions.defaults()).findings())
        .filteredOn(Finding::mended)
        .extracting(Finding::id)
        .containsExactly("carried");

    assertThat(item("carried", 4).state().number("balance")).isEqualTo(4);
    assertThat(Stream.of("carried", "leftover").flatMap(id -> rival.audit(id).stream())).isEmpty();
  }

  @Test
  void aGapBelowTheNewestVersionIsToldApartFromTheNewestItself() {
    write("w1", 5);
    storage
        .versions()
        .delete(List.of(item("w1", 3).id(), item("w1", 4).id(), item("w1", 5).id()), TIMEOUT);

    assertThat(rival.mend("w1"))
        .hasSize(2)
        .contains(new Finding("w1", Problem.GAP, "versions 3 to 4 are missing", false))
        .anyMatch(Finding::mended);
    assertThat(item("w1", 5).state().number("balance")).isEqualTo(5);
    assertThat(rival.audit("w1"))
        .extracting(Finding::detail)
        .containsExactly("versions 3 to 4 are missing");
  }

  @Test
  void aVersionThatHasExpiredIsNoGap() {
    headway
        .records(
            "WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepFor(Duration.ofDays(1)))
        .create("w1", Wallet.of(1));
    headway.flush();
    now = NOON.plus(Duration.ofDays(2));
    storage.versions().delete(List.of(item("w1", 1).id()), TIMEOUT);

    assertThat(rival.mend("w1")).noneMatch(finding -> finding.problem() == Problem.GAP);
    assertThat(rival.get("w1").orElseThrow().state().balance()).isEqualTo(1);
  }

  private void write(String id, int count) {
    for (int number = 1; number <= count; number++) {
      Wallet wallet = Wallet.of(number);
      wallets.createOrUpdate(id, before -> wallet);
      headway.flush();
    }
  }

  private StoredVersion item(String id, long number) {
    return storage.versions().version(new RecordKey("WALLET", id), number, TIMEOUT).orElseThrow();
  }
}
