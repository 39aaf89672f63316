package dev.headway.engine.indexes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.PortCall.QueryCall;
import dev.headway.contract.Wallet;
import dev.headway.conversations.ConversationOptions;
import dev.headway.engine.Rig;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.port.IndexRef;
import dev.headway.port.Needs;
import dev.headway.port.Slice;
import dev.headway.port.Storage;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.timelines.TimelineOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Derived indexes at their limits, and queries on an index that is behind. */
class IndexTest extends Rig {
  private static final Index<Wallet> BY_BALANCE = named("GSI2");

  @Test
  void theTableIsAskedForWhatTheHandlesNeed() {
    List<Needs> asked = new ArrayList<>();
    Storage recording =
        new BarePorts() {
          @Override
          public void prepare(Needs needs) {
            asked.add(needs);
          }
        };
    Headway first = builder(recording).build();
    first.records("A", Wallet.class, RecordOptions.index(BY_BALANCE.withState()));
    first.ensureTable();
    first.conversations(String.class);
    first.ensureTable();
    first.conversations(String.class, ConversationOptions.<String>defaults().withAdminList(1));
    first.timeline("B", Wallet.class, TimelineOptions.index(BY_BALANCE).keepFor(ANY));
    first.records("C", Wallet.class);
    first.ensureTable();

    Map<IndexRef, Boolean> whole = Map.of(BY_BALANCE.ref(), true);
    assertThat(asked)
        .containsExactly(
            new Needs(whole, false, false, false),
            new Needs(whole, true, false, false),
            new Needs(whole, true, true, true));
  }

  @Test
  void aTypeHasNineteenIndexesEachWithAttributesOfItsOwn() {
    IntStream.range(0, 19).forEach(i -> declare(named("index" + i)));

    for (Index<Wallet> refused :
        List.of(named("oneMore"), named("index0").withAttributes("index1PK", "x"))) {
      assertThatThrownBy(() -> declare(refused))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("19");
    }
  }

  @Test
  void theKeysOfAnIndexThatOnlyANewerDeploymentDeclaresStay() {
    other
        .records("WALLET", Wallet.class, RecordOptions.index(named("GSI3")))
        .create("w1", Wallet.of(1));

    wallets.update("w1", Wallet.deposit(1));
    declare(BY_BALANCE).update("w1", Wallet.deposit(1));

    assertThat(head().indexed())
        .map(entry -> entry.index().name() + " " + entry.sort())
        .containsExactly("GSI2 " + Key.of(3), "GSI3 " + Key.of(1));
  }

  @Test
  void indexKeysCountTowardsTheItemsSize() {
    Records<Wallet> indexed = declare(BY_BALANCE);
    indexed.create("w1", new Wallet("x".repeat(399_800), 0));

    assertThatThrownBy(() -> indexed.create("w2", new Wallet("x".repeat(399_950), 0)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("index keys");
  }

  @Test
  void aHitOfAnotherTypeOrOneThatHasLeftTheRangeIsNotShown() {
    Records<Wallet> indexed = declare(BY_BALANCE);
    Stream.of("low", "stays", "high", "deleted").forEach(id -> indexed.create(id, Wallet.of(5)));
    headway
        .records("OTHER", Wallet.class, RecordOptions.index(BY_BALANCE))
        .create("foreign", Wallet.of(5));
    headway
        .timeline("WALLET", Wallet.class, TimelineOptions.index(BY_BALANCE))
        .record("report", Wallet.of(5));
    once(
        QueryCall.class,
        call -> {
          var behind = call.proceed();
          rival.update("low", wallet -> Wallet.of(4));
          rival.update("high", wallet -> Wallet.of(6));
          rival.delete("deleted");
          return behind;
        });
    IndexQuery<Version<Wallet>> all = indexed.query(BY_BALANCE, Key.of("all"));

    assertThat(all.startingWithText(Key.of()).startingWith(Key.of(5)).stream())
        .map(Version::id)
        .containsExactly("stays");
    assertThatThrownBy(() -> all.to(Key.of(Character.toString(Character.MAX_CODE_POINT))))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aStreamShowsAMovingRecordOnce() {
    Records<Wallet> indexed = declare(BY_BALANCE);
    indexed.create("w1", Wallet.of(1));
    once(
        QueryCall.class,
        call -> new Slice<>(Collections.nCopies(2, call.proceed().items().get(0)), null));

    assertThat(indexed.query(BY_BALANCE, Key.of("all")).stream()).hasSize(1);
  }

  @Test
  void shardsAreAskedForTheirShareAndAShortOneHoldsTheMergeUp() {
    Records<Wallet> indexed = declare(BY_BALANCE.withShards(4));
    IntStream.range(0, 40).forEach(i -> indexed.create("w" + i, Wallet.of(i)));
    IndexQuery<Version<Wallet>> all = indexed.query(BY_BALANCE, Key.of("all"));
    settle();

    assertThat(all.page(20).items()).hasSize(20);
    assertThat(calls(QueryCall.class))
        .map(call -> call.args().limit())
        .containsExactly(15, 15, 15, 15);
    assertThat(calls(QueryCall.class))
        .map(call -> call.args().range().partition())
        .containsExactlyInAnyOrder("all#0", "all#1", "all#2", "all#3");

    once(QueryCall.class, call -> call.proceedWith(call.args().withLimit(1)));
    assertThat(all.descending().stream().map(version -> version.state().balance()))
        .hasSize(40)
        .isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void aRecordsShardIsPartOfTheStoredFormat() {
    // The CRC-32C of these digits is its published check value, 0xE3069283.
    assertThat(Shards.of("all", "123456789", 64)).isEqualTo("all#" + 0xE3069283L % 64);
    assertThat(Shards.of("all", "123456789", 1)).isEqualTo("all");
  }

  @Test
  void aShardThatHasEndedIsNotAskedAgain() {
    Records<Wallet> indexed = declare(BY_BALANCE.withShards(2));
    IntStream.range(0, 20)
        .mapToObj(i -> "w" + i)
        .filter(id -> Shards.of("all", id, 2).equals("all#0"))
        .forEach(id -> indexed.create(id, Wallet.of(0)));
    IndexQuery<Version<Wallet>> all = indexed.query(BY_BALANCE, Key.of("all"));

    assertThat(all.page(1, all.page(1).cursor().orElseThrow()).items()).hasSize(1);
    assertThat(requests(QueryCall.class)).hasSize(3);
  }

  private Records<Wallet> declare(Index<Wallet> index) {
    return headway.records("WALLET", Wallet.class, RecordOptions.index(index));
  }

  private static Index<Wallet> named(String name) {
    return Index.of(
        name, (id, wallet, time) -> IndexKeys.of(Key.of("all"), Key.of(wallet.balance())));
  }
}
