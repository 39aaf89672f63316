package dev.headway.chatmemory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredValuesTest {
  private record Citation(String source, int page, List<Long> offsets, DayOfWeek day) {}

  static Stream<Object> values() {
    return Stream.of(
            "",
            "half \ud83d",
            true,
            -1,
            Long.MIN_VALUE,
            Date.from(Instant.ofEpochMilli(1001)),
            YearMonth.of(2027, 1),
            (short) 1,
            (byte) 1,
            '\ud83d',
            -0.0,
            Double.NaN,
            1e308,
            0.1f,
            new BigDecimal("1.50E+400"),
            BigInteger.TEN.pow(50),
            new UUID(1, 2),
            URI.create("urn:a"),
            Instant.MAX,
            Duration.ofNanos(1),
            LocalDate.EPOCH,
            ZonedDateTime.parse("2020-01-01T00:00+01:00[Europe/Paris]"),
            DayOfWeek.MONDAY,
            new byte[] {1},
            new float[] {0.5f},
            new String[] {"a", null},
            Optional.empty(),
            Optional.of(1L),
            List.of(),
            Set.of(),
            Set.of(1, "1"),
            Arrays.asList(null, Map.of()),
            Collections.singletonMap("a", null),
            Map.of("", 1),
            Map.of("@", "Set", "value", 1),
            Map.of(1, 2L),
            Collections.singletonMap(null, null),
            new Citation(null, 3, List.of(4L), DayOfWeek.FRIDAY))
        .map(value -> Collections.singletonList(value));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueComesBackWithItsType(List<?> value) {
    assertThat(((List<?>) roundTrip(value)).get(0)).isEqualTo(value.get(0));
  }

  @Test
  void anyOtherObjectComesBackAsItsText() {
    assertThat(roundTrip(Locale.UK)).isEqualTo("en_GB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gone.Type", "java.lang.Thread"})
  void aClassThatIsGoneOrOfAnotherKindLeavesThePlainValue(String name) {
    Function<Object, Object> renamed =
        value ->
            JavaValues.decode(
                ((Attributes) JavaValues.encode(value, 0)).with("class", new Value.Text(name)));

    assertThat(renamed.apply(DayOfWeek.MONDAY)).isEqualTo("MONDAY");
    assertThat(renamed.apply(new int[] {1})).isEqualTo(List.of(1));
    assertThat(renamed.apply(new MemoryKey("a", "b"))).isEqualTo(Map.of("owner", "a", "id", "b"));
  }

  @Test
  void aValueThatHoldsItselfIsRefused() {
    List<Object> outer = new ArrayList<>();
    outer.add(Optional.of(outer));

    assertThatThrownBy(() -> roundTrip(outer)).hasMessageContaining("holds itself");
  }

  private static Object roundTrip(Object value) {
    return new FieldReader(new FieldWriter().put("field", value).build())
        .required("field", Object.class);
  }
}
