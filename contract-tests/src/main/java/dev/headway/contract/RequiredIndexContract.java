package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.NotFoundException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An index beside instances that do not declare it, and a stream whose records move. */
abstract class RequiredIndexContract extends Fixture {
  private static final Key ALL = Key.of("all");
  private static final Index<Wallet> BY_BALANCE =
      Index.of("GSI2", (id, wallet, time) -> IndexKeys.of(ALL, Key.of(wallet.balance())));

  RequiredIndexContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void afterARepairAnInstanceWithoutTheIndexWritesNoState() {
    Records<Wallet> indexed = indexed();
    indexed.create("live", Wallet.of(1));
    rival.update("live", Wallet.deposit(1));
    rival.create("deleted", Wallet.of(0));
    rival.delete("deleted");
    assertThat(indexed.repairIndexes(ScanOptions.defaults()).mended()).isEqualTo(1);
    Headway script = another();
    Records<Wallet> unaware = script.records("WALLET", Wallet.class);
    Ref<Wallet> ref = unaware.ref("live");

    for (Runnable write :
        List.<Runnable>of(
            () -> unaware.update("live", Wallet.deposit(1)),
            () -> unaware.revert("live", 1),
            () -> unaware.restore("deleted"),
            () -> unaware.create("new", Wallet.of(0)),
            () ->
                script
                    .transactions()
                    .run(List.of(ref), transaction -> transaction.set(ref, Wallet.of(9))))) {
      assertThatThrownBy(write::run)
          .isInstanceOf(LayoutMismatchException.class)
          .hasMessageContainingAll("WALLET#", "GSI2");
    }
    assertThat(balances("live")).containsExactly(1L, 2L);
    unaware.delete("live");
    eventually(() -> assertThat(indexed.query(BY_BALANCE, ALL).stream()).isEmpty());
    assertThat(script.records("OTHER", Wallet.class).create("o1", Wallet.of(0)).number())
        .isEqualTo(1);
  }

  @Test
  void aReleasedIndexIsNoLongerRequired() {
    indexed().repairIndexes(ScanOptions.defaults());
    wallets.repairIndexes(ScanOptions.defaults());
    assertThatThrownBy(() -> wallets.create("w1", Wallet.of(0)))
        .isInstanceOf(LayoutMismatchException.class);

    wallets.releaseIndex("GSI2");

    wallets.create("w1", Wallet.of(0));
    assertThat(rival.update("w1", Wallet.deposit(1)).number()).isEqualTo(2);
    assertThatThrownBy(() -> wallets.releaseIndex("GSI2")).isInstanceOf(NotFoundException.class);
  }

  @Test
  void manyFirstWritesShareOneReadOfWhatIsRequired() {
    AtomicInteger reads = new AtomicInteger();
    // A history item that is late reads its own head.
    probe.always(
        HeadsCall.class,
        call -> {
          reads.addAndGet(
              call.args().keys().stream().anyMatch(key -> !key.type().equals("WALLET")) ? 1 : 0);
          return call.proceed();
        });

    IntStream.range(0, 30)
        .mapToObj(i -> wallets.async().create("w" + i, Wallet.of(0)))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(reads).hasValue(1);
  }

  @Test
  void aTimelineIsHeldToItsIndexToo() {
    Timeline<String> indexed =
        another()
            .timeline(
                "DEVICE",
                String.class,
                TimelineOptions.index(
                    Index.of(
                        "GSI2", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(id)))));
    indexed.record("d1", NOON, "OK");
    indexed.repairIndexes(ScanOptions.defaults());
    Timeline<String> unaware = headway.timeline("DEVICE", String.class);

    assertThatThrownBy(() -> unaware.record("d1", "FAULT"))
        .isInstanceOf(LayoutMismatchException.class);
    assertThatThrownBy(() -> unaware.deleteAt("d1", NOON))
        .isInstanceOf(LayoutMismatchException.class);
    assertThat(unaware.reports("d1").stream().map(Report::state)).containsExactly("OK");
  }

  @Test
  void afterARepairEveryInstanceKeepsTheListOverAllOwners() {
    Conversations<String> listed =
        another()
            .conversations(String.class, ConversationOptions.<String>defaults().withAdminList(4));
    listed.repairIndexes(ScanOptions.defaults());

    headway.conversations(String.class).of("ann").start("c1", "");

    eventually(() -> assertThat(listed.all().stream().map(Conversation::id)).containsExactly("c1"));
  }

  @Test
  void aStreamGivesEachRecordOnceThoughItMovesAhead() {
    Records<Wallet> indexed = indexed();
    IntStream.range(0, 150)
        .mapToObj(i -> indexed.async().create("w" + i, Wallet.of(i)))
        .toList()
        .forEach(CompletableFuture::join);
    eventually(() -> assertThat(indexed.query(BY_BALANCE, ALL).stream()).hasSize(150));
    List<String> credited = new ArrayList<>();

    indexed.query(BY_BALANCE, ALL).stream()
        .forEach(version -> credited.add(indexed.update(version.id(), Wallet.deposit(1000)).id()));

    assertThat(credited).hasSize(150).doesNotHaveDuplicates();
  }

  private Records<Wallet> indexed() {
    return another().records("WALLET", Wallet.class, RecordOptions.index(BY_BALANCE));
  }
}
