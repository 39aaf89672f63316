package dev.headway.engine.codec;

import static dev.headway.engine.codec.Rewrites.assertRefuses;
import static dev.headway.engine.codec.Rewrites.assertStores;
import static dev.headway.engine.codec.Rewrites.field;
import static dev.headway.engine.codec.Rewrites.reading;
import static dev.headway.engine.codec.Rewrites.rebuilding;

import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stored values that a codec reads as other ones. */
class InexactValuesTest {
  record Price(BigDecimal amount, String label) {}

  record Prices(List<Price> all) {}

  private static final UnaryOperator<Attributes> AT_MOST_100 =
      amount(exact -> exact.min(new BigDecimal(100)));

  @Test
  void aRoundedNumberCannotBeChangedAndKeepsItsDigitsBesideOtherChanges() {
    Codec<Price> cents =
        reading(Price.class, amount(exact -> exact.setScale(2, RoundingMode.DOWN)));

    assertRefuses(cents, "{amount: 1.234}", InexactValuesTest::toFive, "'amount'", "more digits");
    assertStores(
        cents,
        "{amount: 1.234}",
        price -> new Price(price.amount(), "a"),
        "{amount: 1.234, label: a}");
    assertStores(cents, "{amount: 1.2}", InexactValuesTest::toFive, "{amount: 5}");
  }

  @Test
  void aWholeNumberThatAFloatCannotHoldCannotBeChanged() {
    Codec<Price> floats = reading(Price.class, amount(exact -> new BigDecimal(exact.floatValue())));

    assertRefuses(
        floats, "{amount: 16777217}", InexactValuesTest::toFive, "'amount'", "more digits");
  }

  @ParameterizedTest
  @ValueSource(strings = {"101", "250", "250.5"})
  void aNumberThatIsCappedAndNotRoundedCanBeChanged(String amount) {
    assertStores(
        reading(Price.class, AT_MOST_100),
        "{amount: " + amount + "}",
        InexactValuesTest::toFive,
        "{amount: 5}");
  }

  @Test
  void anElementWithAnInexactValueNeedsAnIdToBeEdited() {
    Codec<Prices> codec = reading(Prices.class, AT_MOST_100);

    assertRefuses(
        codec,
        "{all: [{amount: 250, label: a}]}",
        rebuilding(codec, "{all: [{amount: 100, label: b}]}"),
        "all[0]",
        "Declare an id");
  }

  @Test
  void aNullThatIsReadAsADefaultIsNothingToKeep() {
    Codec<Prices> codec =
        reading(
            Prices.class,
            field("label", label -> label instanceof Value.Null ? new Value.Text("none") : label));

    assertStores(
        codec,
        "{all: [{amount: 1, label: null, extra: null}]}",
        rebuilding(codec, "{all: [{amount: 2, label: b}]}"),
        "{all: [{amount: 2, label: b, extra: null}]}");
  }

  private static UnaryOperator<Attributes> amount(UnaryOperator<BigDecimal> read) {
    return field("amount", stored -> new Value.Num(read.apply(((Value.Num) stored).value())));
  }

  private static Price toFive(Price price) {
    return new Price(new BigDecimal(5), price.label());
  }
}
