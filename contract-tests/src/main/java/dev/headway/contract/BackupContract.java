package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.DamagedDataException;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A table that goes back to a backup, or loses a head, under instances that go on running. */
abstract class BackupContract extends Fixture {
  private static final RecordKey KEY = new RecordKey("WALLET", "w1");

  BackupContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void aRequestIdThatTheBackupLacksIsNewAgain() {
    wallets.create("w1", Wallet.of(0));
    headway.flush();
    Head backup = head();
    wallets.update("w1", Wallet.deposit(100), WriteOptions.requestId("pay-1"));
    headway.flush();
    restore(backup, 1);
    rival.update("w1", Wallet.deposit(1));

    Version<Wallet> again =
        wallets.update("w1", Wallet.deposit(100), WriteOptions.requestId("pay-1"));

    assertThat(again.replay()).isFalse();
    assertThat(balances("w1")).containsExactly(0L, 1L, 101L);
  }

  @Test
  void aVersionIsNotTakenForStoredBecauseAnEarlierOneHadItsNumber() {
    wallets.create("w1", Wallet.of(0));
    headway.flush();
    Head backup = head();
    wallets.update("w1", Wallet.deposit(100));
    headway.flush();
    restore(backup, 1);
    depositAndCrash();

    wallets.update("w1", Wallet.deposit(10));
    headway.flush();

    assertThat(balances("w1")).containsExactly(0L, 1L, 11L);
    assertThat(wallets.audit("w1")).isEmpty();
  }

  @Test
  void itemsThatOutliveAHeadThatWentBackAreFoundAndNeverTakenForItsVersions() {
    wallets.create("w1", Wallet.of(0));
    headway.flush();
    Head backup = head();
    wallets.update("w1", Wallet.deposit(100), WriteOptions.requestId("pay-1"));
    headway.flush();
    restore(backup, Long.MAX_VALUE);
    assertThat(rival.audit("w1")).map(Finding::problem).containsExactly(Finding.Problem.ORPHANED);
    depositAndCrash();

    assertThat(balances("w1")).containsExactly(0L, 1L);
    assertThat(rival.version("w1", 2).orElseThrow().state()).isEqualTo(Wallet.of(1));
    assertThatThrownBy(
            () -> rival.update("w1", Wallet.deposit(100), WriteOptions.requestId("pay-1")))
        .isInstanceOf(DamagedDataException.class);
    wallets.update("w1", Wallet.deposit(10));
    headway.flush();
    wallets.update("w1", Wallet.deposit(10));
    assertThat(balances("w1")).containsExactly(0L, 1L, 11L, 21L);
  }

  @Test
  void versionsWithoutAHeadAreFoundAndErased() {
    Attributes state = Codecs.of(Wallet.class).encode(Wallet.of(5));
    assertThat(
            storage
                .versions()
                .write(
                    range(3, 14).stream()
                        .<Entry>map(number -> new StoredVersion(KEY, number, NOON, "c", state))
                        .toList(),
                    TIMEOUT))
        .isEmpty();

    assertThat(wallets.audit("w1")).map(Finding::problem).containsExactly(Finding.Problem.ORPHANED);
    ScanReport scanned =
        wallets.audit(ScanOptions.defaults().withItemsPerSecond(1000).withMaxItems(5));
    assertThat(scanned.findings()).map(Finding::id).containsExactly("w1");
    assertThat(wallets.audit(ScanOptions.defaults()).records()).isEqualTo(1);

    assertThat(wallets.erase("w1").number()).isEqualTo(15);
    headway.flush();
    assertThat(items()).map(StoredVersion::life).containsExactly(StoredVersion.Life.ERASED);
    assertThat(wallets.audit("w1")).isEmpty();
  }

  /** Deposits 1 through an instance that never writes an item after its commit. */
  private void depositAndCrash() {
    Probe crashing = new Probe(storage);
    crashing.always(WriteCall.class, real -> List.of());
    open(Headway.builder(crashing.storage()))
        .records("WALLET", Wallet.class)
        .update("w1", Wallet.deposit(1));
  }

  /** Puts the head back, and removes the entries above that version. */
  private void restore(Head backup, long lastKept) {
    VersionStore store = storage.versions();
    assertThat(store.commit(List.of(new Commit(KEY, head(), backup, List.of())), TIMEOUT))
        .isEqualTo(new CommitResult.Committed());
    Stream.<Entry>concat(items().stream(), store.markers(KEY, Set.of("pay-1"), TIMEOUT).stream())
        .filter(entry -> entry.version() > lastKept)
        .forEach(entry -> assertThat(store.delete(List.of(entry.id()), TIMEOUT)).isEmpty());
  }

  private List<StoredVersion> items() {
    return storage.versions().versions(KEY, 1, 100, 100, TIMEOUT).items();
  }

  private Head head() {
    return storage.versions().head(KEY, TIMEOUT);
  }
}
