package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.RequestIdException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.RecordKey;
import dev.headway.port.VersionStore;
import dev.headway.records.Decision;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.VersionMismatchException;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Delete, erase and retention. */
abstract class EndOfLifeContract extends Fixture {
  private static final RecordKey KEY = new RecordKey("WALLET", "w1");
  private static final Duration HOUR = Duration.ofHours(1);

  EndOfLifeContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void aDeleteThatExpectsAnOldVersionFails() {
    wallets.create("w1", Wallet.of(1));
    rival.update("w1", deposit(1));

    assertThatThrownBy(() -> wallets.delete("w1", WriteOptions.expectVersion(1)))
        .isInstanceOf(VersionMismatchException.class);
    assertThat(rival.get("w1").map(Version::number)).contains(2L);
  }

  @Test
  void deleteKeepsHistoryAndRestoreOrCreateGoOn() {
    wallets.create("w1", Wallet.of(5));
    now = NOON.plusSeconds(10);
    wallets.async().delete("w1", WriteOptions.defaults()).join();

    assertThat(rival.get("w1")).isEmpty();
    assertThat(rival.asOf("w1", now)).isEmpty();
    assertThat(rival.asOf("w1", NOON)).isPresent();
    assertThatThrownBy(() -> rival.update("w1", deposit(1))).isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> rival.delete("w1")).isInstanceOf(NotFoundException.class);
    assertThat(rival.restore("w1"))
        .isEqualTo(wallets.async().restore("w1", WriteOptions.defaults()).join());
    wallets.delete("w1");
    rival.create("w1", Wallet.of(7));

    assertThat(
            rival.history("w1").stream()
                .map(version -> version.status() + " " + version.state().balance()))
        .containsExactly("LIVE 5", "DELETED 5", "LIVE 5", "DELETED 5", "LIVE 7");
  }

  @Test
  void eraseLeavesOnlyItsOwnVersionAndTheMarkers() {
    wallets.create(
        "w1", new Wallet("secret", 1), WriteOptions.requestId("r1").withAuthor("secret"));
    wallets.decide(
        "w1",
        String.class,
        wallet -> Decision.refuse(wallet.owner()),
        WriteOptions.requestId("r2"));
    wallets.update("w1", deposit(1));
    now = NOON.plusSeconds(1);

    Version<Wallet> tombstone = rival.erase("w1", WriteOptions.defaults().withReason("asked to"));
    headway.flush();

    assertThat(wallets.history("w1").stream()).containsExactly(tombstone);
    assertThat(tombstone)
        .extracting(Version::number, Version::status)
        .containsExactly(3L, Version.Status.ERASED);
    assertThat(
            Stream.of(wallets.version("w1", 1), wallets.asOf("w1", NOON))
                .map(Optional::orElseThrow))
        .allMatch(version -> version.status() == Version.Status.PRUNED);
    assertThat(everythingStored()).doesNotContain("secret");
    assertThat(wallets.create("w1", Wallet.of(0), WriteOptions.requestId("r1")))
        .extracting(Version::number, Version::status)
        .containsExactly(1L, Version.Status.PRUNED);
    assertThatThrownBy(
            () ->
                wallets.decide(
                    "w1", String.class, wallet -> Decision.keep(), WriteOptions.requestId("r2")))
        .isInstanceOf(RequestIdException.class);
    assertThatThrownBy(() -> wallets.restore("w1")).isInstanceOf(NotFoundException.class);
    assertThatThrownBy(tombstone::state).isInstanceOf(NotFoundException.class);
    assertThat(wallets.create("w1", Wallet.of(0)).number()).isEqualTo(4);
    assertThatThrownBy(() -> wallets.revert("w1", 2)).isInstanceOf(NotFoundException.class);
  }

  @Test
  void aWriterThatWasHeldUpRemovesItsOwnLateItems() {
    probe.cut(WriteCall.class);
    wallets.create("w1", new Wallet("secret", 1));
    wallets.decide(
        "w1",
        String.class,
        wallet -> Decision.refuse(wallet.owner()),
        WriteOptions.requestId("r1"));
    rival.erase("w1");

    probe.heal();
    headway.flush();

    assertThat(everythingStored()).doesNotContain("secret");
  }

  @Test
  void anEraseThatCrashedIsUnreadableAtOnceAndFinishesWhenRunAgain() {
    wallets.create("w1", new Wallet("secret", 1));
    headway.flush();
    probe.always(
        DeleteCall.class,
        real -> {
          throw new StoreRejectedException("injected: the process died", null);
        });

    assertThatThrownBy(() -> wallets.erase("w1"))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("repeating it is safe");
    assertThat(rival.version("w1", 1).map(Version::status)).contains(Version.Status.PRUNED);

    assertThat(rival.erase("w1").number()).isEqualTo(2);
    assertThat(everythingStored()).doesNotContain("secret");
  }

  @Test
  void keepingTheLastFewPrunesTheRest() {
    Records<Wallet> recent = retaining(RecordOptions.<Wallet>defaults().keepLast(3));
    recent.create("w1", Wallet.of(1), WriteOptions.requestId("r1"));
    IntStream.range(0, 9)
        .mapToObj(i -> recent.async().update("w1", deposit(1)))
        .toList()
        .forEach(CompletableFuture::join);
    headway.flush();

    assertThat(balances("w1")).containsExactly(8L, 9L, 10L);
    assertThat(storage.versions().versions(KEY, 1, 10, 10, TIMEOUT).items()).hasSize(3);
    assertThat(recent.create("w1", Wallet.of(1), WriteOptions.requestId("r1")))
        .extracting(Version::number, Version::status)
        .containsExactly(1L, Version.Status.PRUNED);
    assertThat(rival.update("w1", deposit(1)).number()).isEqualTo(11);
    assertThat(balances("w1")).startsWith(8L);
  }

  @Test
  void anOutcomeWhoseDecidingVersionIsPrunedStaysUnknown() {
    wallets.create("w1", Wallet.of(1));
    Headway pruning = another();
    loseNextReply(
        () -> {
          pruning
              .records("WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepLast(1))
              .update("w1", deposit(1));
          pruning.flush();
        });

    String ticket = unknown(() -> wallets.update("w1", deposit(10)));

    assertThat(unknown(() -> rival.settle(ticket))).isEqualTo(ticket);
    assertThat(balances("w1")).containsExactly(12L);
  }

  @Test
  void expiredVersionsAreHiddenWhetherOrNotTheStoreHasDeletedThem() {
    wallets.create("w1", Wallet.of(1));
    Records<Wallet> expiring = retaining(RecordOptions.<Wallet>defaults().keepFor(HOUR));
    for (int minutes : new int[] {1, 2, 3, 50, 51, 52}) {
      now = NOON.plusSeconds(60L * minutes);
      expiring.update("w1", deposit(1));
      headway.flush();
    }
    now = NOON.plus(HOUR).plusSeconds(180);
    deleteItem(3);

    assertThat(balances("w1")).containsExactly(1L, 5L, 6L, 7L);
    assertThat(pages(rival.history("w1").newestFirst(), 1))
        .flatMap(page -> numbers(page.stream()))
        .containsExactly(7L, 6L, 5L, 1L);
    assertThat(Stream.of(2, 3).map(number -> rival.version("w1", number).orElseThrow().status()))
        .containsOnly(Version.Status.PRUNED);
    assertThat(rival.asOf("w1", NOON.plusSeconds(30)).map(Version::number)).contains(1L);
    assertThat(rival.asOf("w1", NOON.plusSeconds(600)).map(Version::status))
        .contains(Version.Status.PRUNED);
    assertThat(rival.audit("w1")).isEmpty();

    deleteItem(6);
    assertThatThrownBy(() -> rival.history("w1").page(10))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("version 6");

    now = NOON.plus(Duration.ofDays(9));
    assertThat(balances("w1")).containsExactly(1L, 7L);
  }

  @Test
  void versionsWrittenAfterRetentionIsTurnedOffAreNeverTakenForExpired() {
    Records<Wallet> expiring = retaining(RecordOptions.<Wallet>defaults().keepFor(HOUR));
    for (Records<Wallet> handle :
        List.of(
            expiring, wallets, wallets, expiring, expiring, expiring, expiring, wallets, wallets,
            wallets)) {
      now = now.plusSeconds(1);
      handle.createOrUpdate("w1", wallet -> Wallet.of(0));
      headway.flush();
    }
    now = NOON.plus(HOUR.multipliedBy(2));
    LongStream.of(1, 4, 5, 6, 7, 9).forEach(this::deleteItem);

    assertThat(rival.asOf("w1", NOON.plusSeconds(2)).map(Version::status))
        .contains(Version.Status.LIVE);
    assertThat(numbers(rival.history("w1").range(1, 8).stream())).containsExactly(2L, 3L, 8L);
    assertThatThrownBy(() -> rival.history("w1").page(10))
        .isInstanceOf(DamagedDataException.class)
        .hasMessageContaining("version 9");
  }

  private Records<Wallet> retaining(RecordOptions<Wallet> options) {
    return headway.records("WALLET", Wallet.class, options);
  }

  private void deleteItem(long number) {
    assertThat(
            storage
                .versions()
                .delete(
                    List.of(storage.versions().version(KEY, number, TIMEOUT).orElseThrow().id()),
                    TIMEOUT))
        .isEmpty();
  }

  private String everythingStored() {
    VersionStore store = storage.versions();
    return List.of(
            store.head(KEY, TIMEOUT),
            store.versions(KEY, 1, 99, 99, TIMEOUT),
            store.allMarkers(KEY, null, 99, TIMEOUT))
        .toString();
  }
}
