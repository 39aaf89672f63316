package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall.WriteCall;
import dev.headway.feed.Follower;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.RecordKey;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.Version;
import dev.headway.records.VersionChange;
import dev.headway.records.WriteOptions;
import dev.headway.timelines.ReportChange;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The change feed of records and timelines. */
abstract class FeedContract extends FeedFixture {
  FeedContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void f1EachVersionComesInOrderWithItsNoteAndTheStateBefore() {
    wallets.create("w1", Wallet.of(1));
    rival.update("w1", Wallet.deposit(10), WriteOptions.defaults().withAuthor("bob"));
    wallets.decide(
        "w1", Wallet.Refusal.class, Wallet.withdraw(99), WriteOptions.requestId("refused"));
    storage.versions().claim(new RecordKey("WALLET", "w1"), TIMEOUT);
    wallets.delete("w1");
    wallets.restore("w1");
    wallets.revert("w1", 1);
    headway.records("WALLETS", Wallet.class).create("w1", Wallet.of(5));
    headway.timeline("WALLET", String.class).record("w1", "no version");

    List<VersionChange<Wallet>> changes = changes(wallets::onChange);

    assertThat(changes)
        .map(FeedContract::describe)
        .containsExactly(
            "1 LIVE - 1", "2 LIVE 1 11", "3 DELETED 11 -", "4 LIVE - 11", "5 LIVE 11 1");
    assertThat(changes)
        .map(VersionChange::version)
        .isEqualTo(wallets.history("w1").stream().toList());
    assertThat(changes).map(VersionChange::changeId).doesNotHaveDuplicates();
    assertThat(changes.get(0).previous()).isEmpty();
  }

  @Test
  void versionsThatShareACommitOrAreAddedAllComeThoughNoItemWasWritten() {
    wallets.create("w1", Wallet.of(1));
    headway.flush();
    probe.cut(WriteCall.class);
    Gate gate = holdCommit("w1");
    List<CompletableFuture<Version<Wallet>>> queued =
        IntStream.range(0, 3)
            .mapToObj(i -> wallets.async().update("w1", Wallet.deposit(1)))
            .toList();
    gate.open();
    queued.forEach(CompletableFuture::join);
    Amounts<Wallet> one = rival.counter("balance", Bounds.none()).by(1);
    IntStream.range(0, 25)
        .forEach(
            i -> (i % 2 == 0 ? rival : another().records("WALLET", Wallet.class)).add("w1", one));

    assertThat(changes(wallets::onChange))
        .map(FeedContract::describe)
        .isEqualTo(
            range(1, 30).stream()
                .map(n -> n + " LIVE " + (n == 1 ? "-" : n - 1) + " " + n)
                .toList());
  }

  @Test
  @NeedsTransactions
  void aTransactionGivesEachOfItsRecordsAChange() {
    wallets.create("a", Wallet.of(5));
    headway
        .transactions()
        .run(
            List.of(wallets.ref("a"), wallets.ref("b")),
            transaction -> {
              transaction.set(wallets.ref("a"), Wallet.of(2));
              transaction.set(wallets.ref("b"), Wallet.of(3));
            });

    assertThat(changes(wallets::onChange))
        .map(change -> change.version().id() + describe(change))
        .containsExactlyInAnyOrder("a1 LIVE - 5", "a2 LIVE 5 2", "b1 LIVE - 3");
  }

  @Test
  void anErasureFollowsTheStatesThatItErasedAndHoldsNoneOfThem() {
    wallets.create("w1", Wallet.of(1));
    wallets.erase("w1");
    wallets.create("w1", Wallet.of(2));

    List<VersionChange<Wallet>> changes = changes(wallets::onChange);

    assertThat(changes)
        .map(FeedContract::describe)
        .containsExactly("1 LIVE - 1", "2 ERASED - -", "3 LIVE - 2");
    assertThat(changes.get(1).previous().orElseThrow().status()).isEqualTo(Version.Status.PRUNED);
  }

  @Test
  void f2AFollowerGoesOnFromItsPlaceAndANewOneCanStartNow() {
    wallets.create("w1", Wallet.of(1));
    assertThat(follow("f", QUICKLY, wallets::onChange)).hasSize(1);
    List<VersionChange<Wallet>> fromNow = new CopyOnWriteArrayList<>();
    Follower late = headway.tail(wallets.onChange(fromNow::add), QUICKLY.fromNow());
    wallets.update("w1", Wallet.deposit(1));

    assertThat(follow("f", QUICKLY, wallets::onChange))
        .map(FeedContract::describe)
        .containsExactly("2 LIVE 1 2");
    late.awaitIdle(TIMEOUT);
    assertThat(fromNow).map(FeedContract::describe).containsExactly("2 LIVE 1 2");
  }

  @Test
  void aReplayGivesEachVersionOnceAndBringsNothingErasedBack() {
    wallets.create("kept", Wallet.of(1));
    wallets.create("gone", Wallet.of(1));
    Runnable meanwhile =
        () -> {
          rival.update("kept", Wallet.deposit(1));
          rival.update("gone", Wallet.deposit(1));
          rival.erase("gone");
        };

    List<VersionChange<Wallet>> replayed = follow("f", replaying(meanwhile), wallets::onChange);

    assertThat(replayed)
        .allMatch(VersionChange::replayed)
        .map(change -> change.version().id() + describe(change))
        .containsExactlyInAnyOrder("kept1 LIVE - 1", "kept2 LIVE 1 2", "gone3 ERASED - -");
    assertThat(changes(wallets::onChange))
        .map(VersionChange::changeId)
        .containsAll(replayed.stream().map(VersionChange::changeId).toList());
  }

  @Test
  void aReportComesOnceAndItsRemovalNamesIt() {
    Timeline<String> devices =
        headway.timeline(
            "DEVICE",
            String.class,
            TimelineOptions.index(
                Index.<String>of(
                    "GSI2", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(time)))));
    Instant time = Instant.EPOCH.plusSeconds(5);
    Stream.of("up", "up", "down").forEach(state -> devices.record("d1", time, state));
    devices.erase("d1");

    List<ReportChange<String>> changes = changes(devices::onChange);

    assertThat(changes)
        .allMatch(change -> change.id().equals("d1") && change.time().equals(time))
        .map(ReportChange::changeId)
        .doesNotHaveDuplicates();
    assertThat(
            changes.stream()
                .collect(
                    Collectors.groupingBy(
                        ReportChange::reportId,
                        Collectors.mapping(
                            change -> change.state().orElse("removed"), Collectors.toList())))
                .values())
        .containsExactlyInAnyOrder(List.of("up", "removed"), List.of("down", "removed"));
  }

  @Test
  void aReplayOfReportsBringsNoErasedOneBack() {
    Timeline<String> devices = headway.timeline("DEVICE", String.class);
    devices.record("kept", Instant.EPOCH, "old");
    Runnable meanwhile =
        () -> {
          devices.record("kept", Instant.EPOCH.plusSeconds(1), "new");
          devices.record("gone", "secret");
          devices.erase("gone");
        };

    List<ReportChange<String>> changes = follow("f", replaying(meanwhile), devices::onChange);

    assertThat(changes.stream().map(change -> change.state().orElse("removed")).distinct())
        .containsExactly("old", "new", "removed");
    assertThat(changes.stream().map(ReportChange::changeId).distinct()).hasSize(3);
  }

  private static String describe(VersionChange<Wallet> change) {
    return change.version().number()
        + " "
        + change.version().status()
        + " "
        + balance(change.before())
        + " "
        + balance(change.after());
  }

  private static String balance(Optional<Wallet> state) {
    return state.map(wallet -> "" + wallet.balance()).orElse("-");
  }
}
