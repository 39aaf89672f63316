package dev.headway.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.internal.encoding.Delta;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Equality, sizes and normal forms of values. */
class ValueTest {
  @Test
  void valuesThatDifferAreToldApartByEqualsByHashAndInPrint() {
    Supplier<List<Value>> distinct =
        () ->
            Stream.of((byte) 1, (byte) 2)
                .<Value>flatMap(
                    n -> {
                      Value text = new Value.Text("" + n);
                      return Stream.of(
                          text,
                          new Value.Bytes(new byte[n]),
                          new Value.ListOf(List.of(text)),
                          Attributes.EMPTY.with("a", text),
                          Attributes.EMPTY.with("n" + n, Value.Null.INSTANCE));
                    })
                .toList();
    List<Value> values = distinct.get();

    assertThat(values)
        .isEqualTo(distinct.get())
        .allMatch(value -> Collections.frequency(values, value) == 1);
    assertThat(values).map(Value::hashCode).doesNotHaveDuplicates();
    assertThat(values).map(Value::toString).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({
    "0.00,0,2",
    "10.50,10.5,3",
    "1E+2,100,3",
    "100.0,100,3",
    "-12,-12,4",
    "1.0E-50,1E-50,2"
  })
  void aNumberKeepsItsScaleAndIsMeasuredWithIt(BigDecimal given, BigDecimal normal, long bytes) {
    Value.Num number = new Value.Num(given);

    assertThat(number.value()).isEqualTo(given);
    assertThat(number.hasScale()).isEqualTo(given.scale() != normal.scale());
    assertThat(number.normalised().value()).isEqualTo(normal);
    assertThat(number.normalised().bytes()).isEqualTo(bytes);
    assertThat(number.bytes() - bytes).isIn(number.hasScale() ? List.of(6L, 7L, 8L) : List.of(0L));
  }

  @Test
  void aSetIsInOrderWhateverItWasGiven() {
    List<Value> bytes = Stream.of(3, 1, 2).<Value>map(n -> new Value.Bytes(new byte[n])).toList();
    List<Value> texts = Stream.of("ccc", "a", "bb").<Value>map(Value.Text::new).toList();

    assertThat(List.of(bytes, texts))
        .allSatisfy(
            given ->
                assertThat(new Value.SetOf(new LinkedHashSet<>(given)).values())
                    .map(Value::bytes)
                    .containsExactly(1L, 2L, 3L));
  }

  @Test
  void aFootprintCountsEveryElementAndName() {
    Value text = new Value.Text("x".repeat(100));

    assertThat(
            Stream.of(
                    text,
                    new Value.ListOf(List.of(text, text)),
                    new Value.SetOf(Set.of(text)),
                    Attributes.EMPTY.with("name", text))
                .map(Value::footprint))
        .containsExactly(264L, 96 + 2 * 272L, 96 + 272L, 96 + 272 + 44L);
    assertThat(Stream.of(Value.Null.INSTANCE, new Value.Bool(true)).map(Value::bytes))
        .containsOnly(1L);
  }

  @Test
  void aDeltaIsBilledForWhatItSetsAndForTheNamesThatItRemoves() {
    Attributes before = Attributes.builder(2).put("gone", 1).put("same", 1).build();
    Attributes after = Attributes.builder(2).put("new", "text").put("same", 1).build();

    assertThat(Delta.between(before, after).bytes()).isEqualTo(3 + 8 + 5);
  }

  @Test
  void aLaterAttributeReplacesAnEarlierOneAndAWrongTypeIsNamed() {
    Attributes twice =
        Attributes.builder(0).put("a", 1).put("a", new Value.Num(new BigDecimal("1.5"))).build();

    assertThat(twice.size()).isEqualTo(1);
    assertThatThrownBy(() -> twice.number("a")).hasMessageContaining("'a' is no whole number");
    assertThatThrownBy(() -> twice.text("a")).hasMessageContaining("is no Text");
  }
}
