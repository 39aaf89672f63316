package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.port.RecordKey;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Which fields can be counters, and what an add does with bad input or a type that has rules of its
 * own.
 */
abstract class CounterContract extends AddFixture {
  public record Numbers(
      byte small,
      @Nullable Long boxed,
      BigInteger whole,
      BigDecimal exact,
      double rough,
      String text) {}

  public record Checked(long count) {
    public Checked {
      if (count < 0) {
        throw new IllegalArgumentException("a count is never negative");
      }
    }
  }

  public record Derived(long count, boolean soldOut) {
    public Derived {
      soldOut = count == 0;
    }
  }

  public record Slim(long balance) {}

  CounterContract(StorageContract suite) {
    super(suite);
  }

  @Test
  void aFieldThatIsMissingOrInexactIsRefusedWhenItIsDeclared() {
    Records<Numbers> numbers = headway.records("NUMBERS", Numbers.class);

    Map.of("Small", "no top-level field", "rough", "no exact number", "text", "no exact number")
        .forEach(
            (field, cause) ->
                assertThatThrownBy(() -> numbers.counter(field, Bounds.none()))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContainingAll("NUMBERS", field, cause));
    assertThatThrownBy(() -> numbers.counter("small", Long.class, Bounds.none()))
        .hasMessageContaining("is a Byte");
    assertThatThrownBy(() -> Bounds.between(2, 1)).isInstanceOf(InvalidInputException.class);
    assertThat(probe.takeCalls()).isEmpty();
  }

  @Test
  void badAmountsAndSumsAreTypedErrorsThatChangeNothing() {
    Records<Numbers> numbers = headway.records("NUMBERS", Numbers.class);
    numbers.create(
        "n", new Numbers((byte) 120, null, BigInteger.TEN.pow(37), BigDecimal.TEN.pow(30), 0, ""));
    Function<String, Counter<Numbers>> counter = field -> numbers.counter(field, Bounds.none());
    another().records("NUMBERS", Numbers.class).add("n", counter.apply("small").by(7));

    Map.<String, Runnable>of(
            "overflow", () -> numbers.add("n", counter.apply("small").by(1)),
            "is null", () -> numbers.add("n", counter.apply("boxed").by(1)),
            "whole numbers", () -> counter.apply("whole").by(new BigDecimal("0.5")),
            "significant digits",
                () -> numbers.add("n", counter.apply("exact").by(new BigDecimal("1E-9"))),
            "magnitude", () -> counter.apply("exact").by(new BigDecimal("1E+999999999")),
            "another type", () -> headway.records("OTHER", Wallet.class).add("w1", balance.by(1)))
        .forEach(
            (cause, call) ->
                assertThatThrownBy(call::run)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(cause));
    assertThatThrownBy(() -> wallets.add("absent", balance.by(1)))
        .isInstanceOf(NotFoundException.class);

    Version<Numbers> large =
        written(numbers.add("n", counter.apply("whole").by(new BigDecimal("1.00"))));
    assertThat(large.number()).isEqualTo(3);
    assertThat(large.state().whole()).isEqualTo(BigInteger.TEN.pow(37).add(BigInteger.ONE));
    assertThat(numbers.get("n")).contains(large);
  }

  @Test
  void aConstructorsOwnCheckHoldsAcrossInstancesEvenIfNoBoundSaysSo() {
    Records<Checked> counts = headway.records("COUNT", Checked.class);
    Amounts<Checked> take = counts.counter("count", Bounds.none()).by(-1);
    counts.create("c", new Checked(1));
    another().records("COUNT", Checked.class).add("c", take);

    assertThatThrownBy(() -> counts.add("c", take))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("never negative");
    assertThat(counts.get("c").orElseThrow().state()).isEqualTo(new Checked(0));
  }

  @Test
  void aFieldThatFollowsFromACounterIsStoredWithIt() {
    Records<Derived> counts = headway.records("COUNT", Derived.class);
    Amounts<Derived> take = counts.counter("count", Bounds.atLeast(0)).by(-1);
    counts.create("c", new Derived(2, false));
    another().records("COUNT", Derived.class).add("c", take);
    counts.add("c", take);

    assertThat(storage.versions().head(new RecordKey("COUNT", "c"), TIMEOUT).state().get("soldOut"))
        .isEqualTo(new Value.Bool(true));
  }

  @Test
  void anOlderTypeAddsWithoutLosingTheFieldsThatItDoesNotKnow() {
    Records<Slim> older = headway.records("WALLET", Slim.class);

    older.add("w1", older.counter("balance", Bounds.none()).by(1));

    assertThat(takeWrites()).containsExactly(addCall());
    assertThat(rival.get("w1").orElseThrow().state()).isEqualTo(Wallet.of(101));
  }

  @Test
  void aStateIsUpcastBeforeItIsAddedTo() {
    Records<Wallet> cents =
        headway.records(
            "WALLET",
            Codecs.upcasting(
                Codecs.of(Wallet.class),
                old -> old.with("balance", Value.Num.of(100 * old.number("balance")))));
    Amounts<Wallet> cent = cents.counter("balance", Bounds.none()).by(1);

    cents.add("w1", cent);
    assertThat(written(cents.add("w1", cent)).state().balance()).isEqualTo(10_002);
    assertThat(takeWrites()).containsExactly(CommitCall.class, addCall());
    assertThatThrownBy(() -> rival.add("w1", balance.by(1)))
        .isInstanceOf(UnreadableStateException.class);
  }

  @Test
  void aLoneNumberIsACounterToo() {
    Records<Long> hits = headway.records("HITS", Long.class);
    hits.create("page", 0L);

    assertThat(written(hits.add("page", hits.counter("value", Bounds.none()).by(3))).state())
        .isEqualTo(3);
  }
}
