package dev.headway.contract;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.QueryCall;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Derived index keys. */
abstract class IndexContract extends Fixture {
  /** Sparse: an empty wallet is not in it. */
  private static final Index<Wallet> BY_BALANCE =
      Index.of(
          "GSI2",
          (id, wallet, time) ->
              wallet.balance() == 0
                  ? Optional.empty()
                  : IndexKeys.of(Key.of(wallet.owner()), Key.of(wallet.balance())));

  private static final Index<Wallet> BY_OWNER =
      Index.of(
          "ByOwner", (id, wallet, time) -> IndexKeys.of(Key.of("all"), Key.of(wallet.owner(), id)));

  IndexContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void everyWritePathKeepsTheKeysInStep() {
    Records<Wallet> indexed = declare(BY_BALANCE);
    IndexQuery<Version<Wallet>> anns = indexed.query(BY_BALANCE, Key.of("ann"));
    indexed.create("a", Wallet.of(10));
    indexed.createOrUpdate("b", wallet -> Wallet.of(-5));
    indexed.create("c", Wallet.of(0));
    assertFinds(anns, "b", "a");

    wallets.update("c", deposit(9));
    indexed.decide("a", Wallet.Refusal.class, Wallet.withdraw(10));
    indexed.delete("b");
    assertFinds(anns, "c");

    indexed.restore("b");
    indexed.revert("a", 1);
    indexed.erase("c");
    assertFinds(anns.descending(), "a", "b");
    assertThat(indexed.verifyIndexes(ScanOptions.defaults()).findings()).isEmpty();
    assertThat(indexed.diff("a", 1, 3)).isEmpty();
  }

  @Test
  @NeedsTransactions
  void aTransferKeepsThemInStepToo() {
    Records<Wallet> indexed = declare(BY_BALANCE);
    Ref<Wallet> a = indexed.ref("a");
    Ref<Wallet> b = indexed.ref("b");

    headway
        .transactions()
        .run(
            List.of(a, b),
            transaction -> {
              transaction.set(a, Wallet.of(2));
              transaction.set(b, Wallet.of(1));
            });

    assertFinds(indexed.query(BY_BALANCE, Key.of("ann")), "b", "a");
  }

  @Test
  void prefixesAndRangesFollowTheParts() {
    Records<Wallet> indexed = declare(BY_OWNER.withState());
    List<String> owners = List.of("a", "a b", "a#b", "ab", "b", "é", "👛");
    owners.forEach(owner -> indexed.create(owner, new Wallet(owner, 1)));
    IndexQuery<Version<Wallet>> all = indexed.query(BY_OWNER, Key.of("all"));

    assertFinds(all, owners.toArray(String[]::new));
    assertFinds(all.startingWith(Key.of("a")), "a");
    assertFinds(all.startingWithText(Key.of("a")), "a", "a b", "a#b", "ab");
    assertFinds(all.from(Key.of("a#b")).to(Key.of("b")).descending(), "b", "ab", "a#b");
    assertFinds(all.from(Key.of("b")).to(Key.of("a")));
    headway.flush();
    probe.takeCalls();
    String cursor = all.page(3).cursor().orElseThrow();
    assertThat(probe.takeCalls()).containsExactly(QueryCall.class);
    assertThatThrownBy(() -> all.from(Key.of("b")).page(3, cursor))
        .isInstanceOf(InvalidCursorException.class);
  }

  @Test
  void shardsAreMergedBehindOneCursor() {
    Records<Wallet> indexed = declare(BY_BALANCE.withShards(4));
    List<Long> balances = LongStream.range(0, 30).map(i -> 1 + i / 2).boxed().toList();
    IntStream.range(0, 30).forEach(i -> indexed.create("w" + i, Wallet.of(balances.get(i))));

    eventually(
        () -> {
          List<List<Version<Wallet>>> pages = pages(indexed.query(BY_BALANCE, Key.of("ann")), 7);
          assertThat(pages).map(List::size).containsExactly(7, 7, 7, 7, 2);
          assertThat(pages.stream().flatMap(List::stream).map(version -> version.state().balance()))
              .isEqualTo(balances);
          assertThat(pages.stream().flatMap(List::stream).map(Version::id)).doesNotHaveDuplicates();
        });
  }

  @Test
  void repairFillsALaterIndexAndResumesWithoutMakingVersions() {
    IntStream.range(1, 8).forEach(i -> rival.create("w" + i, Wallet.of(i)));
    Records<Wallet> indexed = declare(BY_BALANCE);
    assertThat(indexed.verifyIndexes(ScanOptions.defaults()))
        .extracting(ScanReport::found, ScanReport::mended)
        .containsExactly(7L, 0L);

    List<ScanReport> progress = new ArrayList<>();
    ScanOptions step = ScanOptions.defaults().withMaxItems(3).withProgress(progress::add);
    for (ScanReport report = indexed.repairIndexes(step); report.cursor().isPresent(); ) {
      report = indexed.repairIndexes(step.withCursor(report.cursor().orElseThrow()));
    }

    assertThat(progress).hasSizeGreaterThan(2);
    assertThat(progress.stream().mapToLong(ScanReport::mended).sum()).isEqualTo(7);
    assertFinds(indexed.query(BY_BALANCE, Key.of("ann")).to(Key.of(3)), "w1", "w2", "w3");
    assertThat(balances("w1")).containsExactly(1L);
  }

  @Test
  void aDeploymentWithoutTheIndexCausesNoWrongResultAndRepairRacesSafely() {
    Records<Wallet> indexed = declare(BY_BALANCE);
    indexed.create("w1", Wallet.of(5));
    rival.update("w1", wallet -> new Wallet("bob", 5));
    assertFinds(indexed.query(BY_BALANCE, Key.of("ann")));
    probe.once(
        CommitCall.class,
        real -> {
          rival.update("w1", wallet -> new Wallet("cy", 6));
          return real.proceed();
        });

    indexed.repairIndexes(ScanOptions.defaults());

    assertFinds(indexed.query(BY_BALANCE, Key.of("cy")).from(Key.of(6)), "w1");
    assertThat(balances("w1")).containsExactly(5L, 5L, 6L);
  }

  @Test
  void aKeyThatCannotBeStoredChangesNothing() {
    Records<Wallet> indexed = declare(BY_OWNER);
    indexed.create("w1", Wallet.of(1));

    assertThatThrownBy(() -> indexed.update("w1", wallet -> new Wallet("x".repeat(1100), 1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("WALLET#w1", "ByOwner", "sort key");
    assertThatThrownBy(() -> indexed.query(BY_OWNER, Key.of("")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("empty");
    assertThatThrownBy(() -> indexed.query(BY_BALANCE, Key.of("ann")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("not declared");
    if (storage.versions().reserves("PK")) {
      assertThatThrownBy(() -> declare(BY_BALANCE.withAttributes("PK", "other")))
          .isInstanceOf(InvalidInputException.class);
    }
    assertThatThrownBy(
            () ->
                headway
                    .records(
                        "WALLET",
                        Wallet.class,
                        RecordOptions.index(BY_BALANCE.withAttributes("owner", "other")))
                    .update("w1", deposit(1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("owner");
    assertThat(balances("w1")).containsExactly(1L);
  }

  private Records<Wallet> declare(Index<Wallet> index) {
    return headway.records("WALLET", Wallet.class, RecordOptions.index(index));
  }

  private static void assertFinds(IndexQuery<Version<Wallet>> query, String... ids) {
    eventually(() -> assertThat(query.stream().map(Version::id)).containsExactly(ids));
  }
}
