package dev.headway.engine.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.port.CommitResult;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counters of other types than a record's long. */
class CounterTest extends Rig {
  record Level(byte level) {}

  record Small(String owner, long balance) {
    Small {
      if (balance > 10) {
        throw new IllegalArgumentException("too much");
      }
    }
  }

  record Price(BigDecimal amount) {}

  record Rounded(BigDecimal amount) {
    Rounded {
      amount = amount.setScale(0, RoundingMode.UP);
    }
  }

  @Test
  void aCodecThatKnowsNoTypesNeedsTheCountersType() {
    Records<Long> counts =
        headway.records(
            "COUNT",
            Codecs.<Long>ofMaps(
                count -> Map.of("n", count), map -> ((BigDecimal) map.get("n")).longValue()));
    counts.create("c", 1L);

    assertThatThrownBy(() -> counts.counter("n", Bounds.none()))
        .hasMessageContaining("give its Java type too");
    counts.add("c", counts.counter("n", Long.class, Bounds.none()).by(2));
    assertThat(counts.get("c").orElseThrow().state()).isEqualTo(3);
  }

  @Test
  void aTypeDoesNotMakeACounterOfAFieldThatTheRecordLacks() {
    assertThatThrownBy(() -> wallets.counter("missing", Long.class, Bounds.none()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("no top-level field");
  }

  @Test
  void aCounterReachesTheLeastValueOfItsTypeAndNoLess() {
    Records<Level> levels = headway.records("LEVEL", Level.class);
    Counter<Level> level = levels.counter("level", Bounds.none());
    levels.create("l", new Level((byte) 0));

    levels.add("l", level.by(-128));

    assertThatThrownBy(() -> levels.add("l", level.by(-1)))
        .hasMessageContaining("overflow its Java type at -129");
  }

  @Test
  void aWholeCounterTakesAnAmountWithZerosAfterThePointButNoFraction() {
    Counter<Wallet> balance = wallets.counter("balance", Bounds.none());
    wallets.create("w1", Wallet.of(1));

    wallets.add("w1", balance.by(new BigDecimal("2.00")));

    assertThat(head().state().get("balance")).isEqualTo(Value.Num.of(3));
    assertThatThrownBy(() -> balance.by(new BigDecimal("0.5")))
        .hasMessageStartingWith("WALLET counter 'balance': it holds whole numbers");
  }

  @ParameterizedTest
  @CsvSource({"0.50,1.50", "0.000000001,1.000000001"})
  void aDecimalCounterKeepsTheScaleAndTakesTheShortcutWithinAFractionalBound(
      BigDecimal amount, BigDecimal sum) {
    Records<Price> prices = headway.records("PRICE", Price.class);
    prices.create("p", new Price(BigDecimal.ONE));

    prices.add("p", prices.counter("amount", Bounds.atMost(new BigDecimal("1.5"))).by(amount));

    assertThat(prices.get("p").orElseThrow().state().amount()).isEqualTo(sum);
    assertThat(calls(AddCall.class)).hasSize(1);
  }

  @Test
  void aSumThatTheTypeRoundsOutOfItsBoundsIsRefused() {
    Records<Rounded> rounded = headway.records("ROUNDED", Rounded.class);
    BigDecimal bound = new BigDecimal("1.5");
    rounded.create("r", new Rounded(BigDecimal.ONE));

    assertThat(
            rounded.add(
                "r", rounded.counter("amount", Bounds.atMost(bound)).by(new BigDecimal("0.1"))))
        .isEqualTo(
            new Outcome.Refused<>(new OutOfBounds("amount", OutOfBounds.Side.MAX, bound), false));
  }

  @Test
  void aCounterThatIsBeingRenamedIsAddedToUnderItsOldName() {
    record Account(String owner, long cents) {}
    Records<Account> accounts =
        headway.records(
            "WALLET", Codecs.preparingRename(Codecs.of(Account.class), "balance", "cents"));
    rivalWrites(1);

    accounts.add("w1", accounts.counter("cents", Bounds.none()).by(2));

    assertThat(rival.get("w1").orElseThrow().state()).isEqualTo(Wallet.of(3));
  }

  @Test
  void anAddThatWouldMakeAStateReadableStillKeepsToItsBounds() {
    Records<Small> small = headway.records("WALLET", Small.class);
    rival.create("w1", Wallet.of(11));

    assertThatThrownBy(() -> small.add("w1", small.counter("balance", Bounds.atLeast(0)).by(-12)))
        .isInstanceOf(UnreadableStateException.class);
    assertThat(head().latest()).isEqualTo(1);
  }

  @Test
  void eachAddOfOneEntryGetsItsOwnNumberThoughItsVersionIsPruned() {
    Records<Wallet> brief = keepingLast(headway, 1);
    Counter<Wallet> balance = brief.counter("balance", Bounds.none());
    brief.create("w1", Wallet.of(0));
    once(
        AddCall.class,
        call -> {
          call.proceed();
          rival.update("w1", Wallet.deposit(1));
          return new CommitResult.Unknown(down);
        });

    assertThat(burst(3, i -> brief.async().add("w1", balance.by(1))))
        .map(outcome -> ((Outcome.Written<Wallet, OutOfBounds>) outcome).version().number())
        .containsExactly(2L, 3L, 4L);
    assertThat(calls(AddCall.class)).isNotEmpty();
  }
}
