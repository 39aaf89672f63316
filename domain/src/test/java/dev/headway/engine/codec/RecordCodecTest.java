package dev.headway.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.errors.InvalidInputException;
import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
  record Primitives(boolean z, byte b, short s, int i, long l, float f, double d, char c) {}

  record Boxes(Boolean z, Byte b, Short s, Integer i, Long l, Float f, Double d, Character c) {}

  record Times(
      Instant instant,
      LocalDate date,
      LocalTime time,
      LocalDateTime local,
      OffsetTime offsetTime,
      OffsetDateTime offset,
      ZonedDateTime zoned,
      Duration duration,
      Period period,
      Year year,
      YearMonth month,
      MonthDay day,
      ZoneId zone,
      ZoneOffset shift) {}

  record Box<T>(T content) {}

  record Tree(String name, List<Tree> children) {}

  sealed interface Pet {}

  record Cat(int lives) implements Pet {}

  record Dog(Optional<Pet> friend) implements Pet {}

  record Nested(
      Box<Map<DayOfWeek, List<Optional<Integer>>>> box,
      Map<Long, Set<Cat>> byNumber,
      Set<Boolean> flags,
      Set<String> withNull,
      Pet pet) {}

  record Added(
      String text,
      Optional<String> maybe,
      List<String> list,
      Set<String> set,
      Map<String, String> map) {}

  record Real(double value) {}

  private record Hidden(List<? extends Pet> pets) {}

  sealed interface Mixed {
    final class Plain implements Mixed {}
  }

  sealed interface Namesakes {
    record Same() implements Namesakes {}

    sealed interface Inner extends Namesakes {
      record Same() implements Inner {}
    }
  }

  record Positive(int n) {
    Positive {
      if (n < 0) {
        throw new IllegalStateException("negative");
      }
    }
  }

  record Prices(Map<BigDecimal, String> byAmount) {}

  record Amounts(Set<BigDecimal> amounts) {}

  record Dated(List<Box<Date>> dates) {}

  record Anything(Object value) {}

  record BadKeys(Map<Cat, String> names) {}

  record Twice(Optional<Optional<String>> value) {}

  record Endless<T>(Endless<List<T>> next) {}

  record StartsEndless(Endless<String> first) {}

  @Test
  void scalarsComeBackAtTheirExtremes() {
    assertRoundTrip(
        new Primitives(
            true,
            Byte.MIN_VALUE,
            Short.MAX_VALUE,
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            Float.MAX_VALUE,
            1e-130,
            '財'));
    assertRoundTrip(new Boxes(false, (byte) 1, (short) 2, 3, 4L, 0.1f, 0.1, 'x'));
    assertRoundTrip(new Boxes(null, null, null, null, null, null, null, null));
  }

  @Test
  void timesKeepTheirPrecisionAndZone() {
    ZonedDateTime t = ZonedDateTime.parse("2027-10-31T02:30:00.000000001+01:00[Europe/Paris]");
    assertRoundTrip(
        new Times(
            t.toInstant(),
            t.toLocalDate(),
            t.toLocalTime(),
            t.toLocalDateTime(),
            t.toOffsetDateTime().toOffsetTime(),
            t.toOffsetDateTime(),
            t,
            Duration.ofNanos(-1),
            Period.of(1, -2, 3),
            Year.of(12345),
            YearMonth.from(t),
            MonthDay.from(t),
            t.getZone(),
            t.getOffset()));
  }

  @Test
  void containersGenericsRecursionAndSealedTypesNest() {
    assertRoundTrip(
        new Nested(
            new Box<>(Map.of(DayOfWeek.FRIDAY, List.of(Optional.empty(), Optional.of(1)))),
            Map.of(-10L, Set.of(new Cat(9))),
            Set.of(true),
            new HashSet<>(Arrays.asList("a", null)),
            new Dog(Optional.of(new Cat(1)))));
    assertRoundTrip(new Tree("root", List.of(new Tree("leaf", List.of()))));
    assertRoundTrip(new Hidden(List.of(new Cat(1))));
    assertRoundTrip(DayOfWeek.MONDAY);
    assertRoundTrip("a lone value");
  }

  @Test
  void aFieldThatWasAddedLaterIsNullOrEmptyAndANullCollectionStaysNull() {
    assertThat(codec(Added.class).decode(Attributes.EMPTY))
        .isEqualTo(new Added(null, Optional.empty(), List.of(), Set.of(), Map.of()));
    assertRoundTrip(new Added(null, Optional.empty(), null, null, null));
  }

  @Test
  void aStoredValueThatDoesNotFitNamesItsPath() {
    Codec<Cat> cats = codec(Cat.class);
    for (Value value :
        List.of(
            Value.Null.INSTANCE,
            new Value.Text("9"),
            Value.Num.of(1L << 40),
            new Value.Num(new BigDecimal("1.5")))) {
      assertThatThrownBy(() -> cats.decode(Attributes.builder(1).put("lives", value).build()))
          .hasMessageContaining("field 'lives'");
    }
    assertThatThrownBy(() -> Shapes.of(Cat.class).decode(Attributes.EMPTY))
        .hasMessageContaining("declare it as Integer");
    Attributes tree =
        Attributes.builder(1)
            .put(
                "children", new Value.ListOf(List.of(Attributes.builder(1).put("name", 5).build())))
            .build();
    assertThatThrownBy(() -> codec(Tree.class).decode(tree))
        .hasMessageContaining("field 'children[0].name'");
    assertThatThrownBy(
            () -> codec(Pet.class).decode(Attributes.builder(1).put("@type", "Fish").build()))
        .hasMessageContaining("Fish");
    assertThatThrownBy(
            () ->
                codec(DayOfWeek.class)
                    .decode(Attributes.builder(1).put("value", "Someday").build()))
        .hasMessageContaining("Someday");
  }

  @Test
  void aValueThatDynamoDbCannotHoldNamesItsField() {
    for (double value : new double[] {Double.NaN, Double.POSITIVE_INFINITY, 1e126, 1e-131}) {
      assertThatThrownBy(() -> codec(Real.class).encode(new Real(value)))
          .hasMessageContaining("field 'value'");
    }
    assertThatThrownBy(
            () ->
                codec(Amounts.class)
                    .encode(new Amounts(Set.of(new BigDecimal("1.0"), new BigDecimal("1.00")))))
        .hasMessageContaining("amounts");
    assertThatThrownBy(() -> codec(Tree.class).encode(new Tree("\uD83D", List.of())))
        .hasMessageContainingAll("name", "surrogate");
    assertThatThrownBy(
            () ->
                codec(Added.class)
                    .encode(new Added("", Optional.empty(), null, null, Map.of("", "x"))))
        .hasMessageContainingAll("map", "empty");
  }

  @Test
  void aCycleIsAnErrorAndNoOverflow() {
    Tree tree = new Tree("loop", new ArrayList<>());
    tree.children().add(tree);

    assertThatThrownBy(() -> codec(Tree.class).encode(tree))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("32 levels");
  }

  @Test
  void anUnsupportedTypeIsRefusedUpFront() {
    assertThatThrownBy(() -> codec(Dated.class))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("TYPE", "dates", "java.util.Date");
    for (Class<?> type :
        List.of(
            Anything.class,
            BadKeys.class,
            Mixed.class,
            Namesakes.class,
            Twice.class,
            Box.class,
            StartsEndless.class,
            StringBuilder.class,
            int.class)) {
      assertThatThrownBy(() -> codec(type))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining(type.getName());
    }
  }

  private static <T> Codec<T> codec(Class<T> type) {
    return RecordCodec.of("TYPE", type);
  }

  @SuppressWarnings("unchecked")
  private static <T> void assertRoundTrip(T value) {
    Codec<T> codec = codec((Class<T>) value.getClass());
    assertThat(codec.decode(codec.encode(value))).isEqualTo(value);
    // A codec's shape is cached for its class, so this finds it anew.
    Shape shape = Shapes.of(value.getClass());
    assertThat(shape.decode(shape.encode(value, 0, new SizeBudget()))).isEqualTo(value);
  }

  @Test
  void onlyASetOfStringsNumbersOrBytesIsStoredAsOneAndANullIsLeftOutWhereItComesBack() {
    Attributes added =
        codec(Added.class)
            .encode(new Added(null, Optional.empty(), List.of("a"), Set.of("a"), Map.of()));
    Value text = new Value.Text("a");

    assertThat(added)
        .isEqualTo(
            Attributes.of(
                Map.of(
                    "list",
                    new Value.ListOf(List.of(text)),
                    "set",
                    new Value.SetOf(Set.of(text)),
                    "map",
                    Attributes.EMPTY)));
  }

  @Test
  void whatARecordItselfRefusesOrCannotHoldIsNamed() {
    assertThatThrownBy(
            () -> codec(Positive.class).decode(Attributes.builder(1).put("n", -1).build()))
        .hasMessageContaining("the constructor of Positive threw")
        .hasRootCauseMessage("negative")
        .cause()
        .hasNoCause();
    assertThatThrownBy(
            () ->
                codec(Prices.class)
                    .encode(
                        new Prices(
                            Map.of(new BigDecimal("1.0"), "a", new BigDecimal("1.00"), "b"))))
        .hasMessageContainingAll("byAmount", "the same value")
        .cause()
        .hasNoCause();
    assertThatThrownBy(
            () ->
                codec(Float.class)
                    .decode(
                        Attributes.EMPTY.with("value", new Value.Num(new BigDecimal("1E+100")))))
        .hasMessageContaining("no Float");
    assertThatThrownBy(() -> codec(Object[].class)).hasMessageContaining("not supported");
  }

  @Test
  void aRecordThatHoldsItselfNestsThirtyTwoLevelsDeep() {
    assertRoundTrip(
        Stream.iterate(new Dog(Optional.empty()), dog -> new Dog(Optional.of(dog)))
            .skip(31)
            .findFirst()
            .orElseThrow());
  }
}
