package dev.headway.engine.indexes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.QueryCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.Slice;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.state.Attributes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An erase returns only when no index holds a copy of the record's state. */
class IndexCopiesTest extends Rig {
  private static final Index<Wallet> BY_BALANCE =
      Index.<Wallet>of(
              "GSI2", (id, wallet, time) -> IndexKeys.of(Key.of("all"), Key.of(wallet.balance())))
          .withState();

  private Records<Wallet> indexed;

  /** What the index held of the first version. */
  private Slice<IndexHit, Attributes> old;

  @BeforeEach
  void createWallet() {
    indexed = headway.records("WALLET", Wallet.class, RecordOptions.index(BY_BALANCE));
    indexed.create("w1", Wallet.of(1));
    old = store.query(new IndexRange(BY_BALANCE.ref(), "all", "", "~", false), null, 10, ANY);
    settle();
  }

  @Test
  void anEraseWaitsForACopyUnderTheKeysOfAnEarlierState() {
    indexed.update("w1", Wallet.deposit(1));
    settle();
    lagFor(500);

    indexed.erase("w1");

    assertThat(millis()).isBetween(500L, 1500L);
  }

  @Test
  void anInstanceThatDoesNotDeclareTheIndexWaitsForTheHeadsKeys() {
    reopen(builder -> builder);
    lagFor(500);

    wallets.erase("w1");

    assertThat(millis()).isBetween(500L, 1500L);
  }

  @Test
  void anEraseThatTheIndexOutlastsIsUnknownAndItsRepeatWaitsAgain() {
    lagFor(3000);

    assertThatThrownBy(() -> indexed.erase("w1", within(500)))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("an index still shows its copy");
    assertThat(indexed.erase("w1").number()).isEqualTo(2);
    assertThat(millis()).isGreaterThanOrEqualTo(3000);
  }

  @Test
  void aRecordThatIsCreatedAnewUnderTheSameKeysIsNotWaitedFor() {
    before(
        QueryCall.class,
        () ->
            other
                .records("WALLET", Wallet.class, RecordOptions.index(BY_BALANCE))
                .create("w1", Wallet.of(1)));

    indexed.erase("w1");

    assertThat(requests(QueryCall.class)).hasSize(1);
  }

  @Test
  void anIndexThatTheTableLacksHoldsAnEraseUpOnlyIfItIsDeclared() {
    indexed.create("w2", Wallet.of(1));
    always(QueryCall.class, throwing(new StoreRejectedException("no such index", null)));

    assertThatThrownBy(() -> indexed.erase("w1"))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("no such index");
    reopen(builder -> builder);
    assertThat(wallets.erase("w2").status()).isEqualTo(Version.Status.ERASED);
  }

  @Test
  void anIndexThatHoldsOnlyKeysIsNotAsked() {
    reopen(builder -> builder);

    headway
        .records(
            "WALLET", Wallet.class, RecordOptions.index(Index.of("GSI2", BY_BALANCE.function())))
        .erase("w1");

    assertThat(requests(QueryCall.class)).isEmpty();
  }

  @Test
  void theLooksAtALaggingIndexAreSpacedOut() {
    lagFor(3000);

    indexed.erase("w1");

    assertThat(requests(QueryCall.class)).hasSizeLessThan(20);
  }

  private void lagFor(long lag) {
    always(
        QueryCall.class,
        call ->
            millis() < lag && call.args().range().low().equals(Key.of(1).toString())
                ? old
                : call.proceed());
  }
}
