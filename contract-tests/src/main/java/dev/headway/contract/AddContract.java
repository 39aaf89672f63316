package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.RequestIdException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.VersionMismatchException;
import dev.headway.records.WriteOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Adds, beside the other writes and reads. */
abstract class AddContract extends AddFixture {
  public record Stock(int available, int reserved, BigDecimal value) {}

  AddContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void anAddIsAVersionLikeAnyOtherInOneRequest() {
    now = NOON.plusSeconds(5);
    Version<Wallet> version =
        written(
            wallets.add(
                "w1",
                balance.by(-30),
                WriteOptions.defaults().withAuthor("ann").withReason("rent")));

    assertThat(takeWrites()).containsExactly(addCall());
    assertThat(version.number()).isEqualTo(2);
    assertThat(version.state()).isEqualTo(Wallet.of(70));
    assertThat(version.time()).isEqualTo(now);
    assertThat(version.note().reason()).contains("rent");
    assertThat(List.of(rival.get("w1"), rival.version("w1", 2), rival.asOf("w1", now)))
        .containsOnly(Optional.of(version));
    assertThat(rival.diff("w1", 1, 2)).hasSize(1);
    headway.flush();
    assertThat(rival.audit("w1")).isEmpty();
  }

  @Test
  void anAddNeedsNoCurrentHead() {
    othersAdd(3);

    assertThat(written(wallets.add("w1", balance.by(10))).state().balance()).isEqualTo(113);
    assertThat(takeWrites()).hasSize(hasShortcut() ? 1 : 2);
  }

  @Test
  void severalCountersChangeTogetherOrNotAtAllAndDecimalsKeepTheirScale() {
    Records<Stock> stock = headway.records("STOCK", Stock.class);
    Counter<Stock> value = stock.counter("value", Bounds.none());
    Amounts<Stock> reserve =
        stock
            .counter("available", Bounds.atLeast(0))
            .by(-1)
            .and(stock.counter("reserved", Bounds.between(0, 2)).by(1))
            .and(value.by(new BigDecimal("0.25")));
    stock.create("s", new Stock(3, 0, new BigDecimal("1.5")));

    stock.add("s", reserve);
    assertThat(written(stock.add("s", reserve)).state())
        .isEqualTo(new Stock(1, 2, new BigDecimal("2.00")));
    assertThat(stock.add("s", reserve))
        .isEqualTo(
            new Outcome.Refused<>(
                new OutOfBounds("reserved", OutOfBounds.Side.MAX, BigDecimal.valueOf(2)), false));
    stock.add("s", value.by(1));

    Records<Stock> reader = another().records("STOCK", Stock.class);
    reader.update("s", same -> same);
    assertThat(reader.history("s").stream().map(version -> version.state().value().toString()))
        .containsExactly("1.5", "1.75", "2.00", "3.00", "3.00");
  }

  @Test
  void aBoundIsCheckedOnTheCurrentStateAndNotOnTheCachedOne() {
    rival.add("w1", balance.by(-100));
    assertThat(wallets.add("w1", balance.by(-1))).isEqualTo(below("balance", 0, false));

    rival.add("w1", balance.by(5));
    assertThat(written(wallets.add("w1", balance.by(-5))).number()).isEqualTo(4);
    assertThat(balances("w1")).containsExactly(100L, 0L, 5L, 0L);
  }

  @Test
  void addsThatQueueShareARequestAndKeepTheirBoundsAfterEachOne() {
    Gate gate = new Gate();
    onNextAdd(gate::pass);
    var held = wallets.async().add("w1", balance.by(1));
    gate.awaitArrival();
    var queued =
        LongStream.of(-90, 200, -5)
            .mapToObj(amount -> wallets.async().add("w1", balance.by(amount)))
            .toList();
    // Their sum would fit what this leaves, but the first of them does not.
    onNextAdd(
        real -> {
          rival.add("w1", balance.by(-50));
          return real.get();
        });
    gate.open();

    assertThat(written(held.join()).number()).isEqualTo(2);
    assertThat(queued.get(0).join()).isEqualTo(below("balance", 0, false));
    assertThat(written(queued.get(2).join()).state().balance()).isEqualTo(246);
    assertThat(balances("w1")).containsExactly(100L, 101L, 51L, 251L, 246L);
  }

  @Test
  void aRepeatedRequestIdGetsItsFirstAnswerWhereverItsMarkerIs() {
    WriteOptions once = WriteOptions.requestId("r1");
    WriteOptions refused = WriteOptions.requestId("r2");
    rival.add("w1", balance.by(10), once);

    assertThat(written(wallets.add("w1", balance.by(10), once)).replay()).isTrue();
    othersAdd(45);
    assertThat(written(wallets.add("w1", balance.by(10), once)).number()).isEqualTo(2);
    assertThat(wallets.add("w1", balance.by(-500), refused)).isEqualTo(below("balance", 0, false));
    rival.add("w1", balance.by(1000));

    assertThat(rival.add("w1", balance.by(-500), refused)).isEqualTo(below("balance", 0, true));
    assertThatThrownBy(() -> wallets.update("w1", Wallet.deposit(10), once))
        .isInstanceOf(RequestIdException.class);
    assertThat(wallets.get("w1").orElseThrow().state().balance()).isEqualTo(1155);
  }

  @Test
  void addsMixWithEveryOtherWrite() {
    wallets.add("w1", balance.by(1));
    rival.update("w1", Wallet.deposit(10));
    wallets.add("w1", balance.by(1), WriteOptions.defaults().withExpectedVersion(3));
    wallets.add("w1", balance.by(1));
    rival.revert("w1", 2);
    wallets.add("w1", balance.by(1));
    rival.delete("w1");
    assertThatThrownBy(() -> wallets.add("w1", balance.by(1)))
        .isInstanceOf(NotFoundException.class);
    rival.restore("w1");
    wallets.add("w1", balance.by(1));

    assertThatThrownBy(
            () -> wallets.add("w1", balance.by(1), WriteOptions.defaults().withExpectedVersion(3)))
        .isInstanceOf(VersionMismatchException.class);
    assertThat(balances("w1"))
        .containsExactly(100L, 101L, 111L, 112L, 113L, 101L, 102L, 102L, 102L, 103L);
  }

  @Test
  @NeedsTransactions
  void aTransactionSeesTheAddsBeforeIt() {
    wallets.create("w2", Wallet.of(0));
    rival.add("w1", balance.by(1));
    Ref<Wallet> from = wallets.ref("w1");
    Ref<Wallet> to = wallets.ref("w2");

    headway
        .transactions()
        .run(
            List.of(from, to),
            transaction -> {
              transaction.set(to, transaction.get(from));
              transaction.set(from, Wallet.of(0));
            });

    assertThat(rival.add("w1", balance.by(-1))).isEqualTo(below("balance", 0, false));
    assertThat(balances("w1")).containsExactly(100L, 101L, 0L);
    assertThat(balances("w2")).containsExactly(0L, 101L);
  }

  @Test
  void anEraseTakesTheJournalWithIt() {
    wallets.add("w1", balance.by(1), WriteOptions.defaults().withReason("secret"));
    headway.flush();

    assertThat(rival.erase("w1").number()).isEqualTo(3);

    assertThat(storage.versions().head(new RecordKey("WALLET", "w1"), TIMEOUT).toString())
        .doesNotContain("secret");
    assertThatThrownBy(() -> wallets.add("w1", balance.by(1)))
        .isInstanceOf(NotFoundException.class);
    assertThat(rival.audit("w1")).isEmpty();
  }

  @Test
  void theJournalStaysShortAndEveryVersionGetsItsItemEvenIfItsWriterCrashed() {
    probe.cut(WriteCall.class);
    wallets.add("w1", balance.by(1), WriteOptions.requestId("r1"));
    othersAdd(70);

    Head head = storage.versions().head(new RecordKey("WALLET", "w1"), TIMEOUT);
    assertThat(head.journal().entries()).hasSizeLessThan(35);
    assertThat(rival.audit("w1")).isEmpty();
    assertThat(balances("w1")).isEqualTo(range(100, 171));
  }

  @Test
  void underRetentionAnAddStillTakesOneRequestAndPrunes() {
    Records<Wallet> brief =
        headway.records(
            "WALLET",
            Wallet.class,
            RecordOptions.<Wallet>defaults().keepLast(2).keepFor(Duration.ofDays(1)));
    IntStream.range(0, 4).forEach(i -> brief.add("w1", balance.by(1)));
    headway.flush();

    assertThat(takeWrites()).hasSize(4).containsOnly(addCall());
    assertThat(balances("w1")).containsExactly(103L, 104L);
    assertThat(rival.audit("w1")).isEmpty();
    now = NOON.plus(Duration.ofDays(2));
    assertThat(balances("w1")).containsExactly(104L);
  }

  @Test
  void anIndexFollowsAnAdd() {
    Index<Wallet> byBalance =
        Index.of("GSI2", (id, wallet, time) -> IndexKeys.of(Key.of(wallet.balance()), Key.of(id)));
    Records<Wallet> indexed =
        headway.records("WALLET", Wallet.class, RecordOptions.index(byBalance));

    wallets.add("w1", balance.by(1));

    assertThat(takeWrites()).containsExactly(CommitCall.class);
    eventually(() -> assertThat(indexed.query(byBalance, Key.of(101)).stream()).hasSize(1));
  }

  @Test
  void manyInstancesTakeStockWhileOneRestocksAndNoneIsOversold() {
    AtomicLong taken = new AtomicLong();
    List<Records<Wallet>> instances =
        Stream.generate(() -> another().records("WALLET", Wallet.class)).limit(5).toList();
    rival.add("w1", balance.by(-80));

    inParallel(
        5,
        index ->
            IntStream.range(0, 8)
                .forEach(
                    i -> {
                      if (index == 0) {
                        instances.get(0).update("w1", Wallet.deposit(1));
                      } else if (instances.get(index).add("w1", balance.by(-1))
                          instanceof Outcome.Written) {
                        taken.incrementAndGet();
                      }
                    }));

    List<Long> history = balances("w1");
    assertThat(taken.get()).isBetween(20L, 28L);
    assertThat(history)
        .hasSize(10 + taken.intValue())
        .allMatch(left -> left >= 0)
        .endsWith(28 - taken.get());
  }
}
