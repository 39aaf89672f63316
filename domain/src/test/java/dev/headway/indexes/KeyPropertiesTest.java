package dev.headway.indexes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.internal.scalars.Timestamps;
import dev.headway.internal.scalars.Utf8;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class KeyPropertiesTest {
  record Parts(String text, BigDecimal number, Instant time) {
    Key key() {
      return Key.of(text, number, time);
    }
  }

  @Provide
  Arbitrary<Parts> parts() {
    Arbitrary<String> text =
        Arbitraries.of("a", " ", "#", "$", "%", "\0", "\uFF5E", "👛")
            .list()
            .ofMaxSize(2)
            .map(pieces -> String.join("", pieces));
    Arbitrary<BigDecimal> number =
        Combinators.combine(
                Arbitraries.longs().between(-120, 120), Arbitraries.of(-120, -1, 0, 1, 2, 128))
            .as(BigDecimal::valueOf);
    Arbitrary<Instant> time =
        Combinators.combine(
                Arbitraries.of(-62_167_219_200L, -1L, 0L, 1_800_000_000L),
                Arbitraries.of(0L, 1L, 250_000_000L))
            .as(Instant::ofEpochSecond);
    return Combinators.combine(text, number, time).as(Parts::new);
  }

  @Property(seed = "1", tries = 300)
  void keyOrderIsValueOrder(@ForAll List<@From("parts") Parts> parts) {
    Comparator<Parts> byValue =
        Comparator.comparing((Parts each) -> each.text.codePoints().toArray(), Arrays::compare)
            .thenComparing(Parts::number)
            .thenComparing(Parts::time);

    assertThat(parts.stream().sorted(byValue).map(each -> each.key().toString()).toList())
        .isSortedAccordingTo(Utf8.ORDER);
    assertThat(parts)
        .allMatch(each -> Key.unescape(Key.of(each.text).toString()).equals(each.text));
    assertThat(parts)
        .allMatch(each -> Timestamps.parse(Key.of(each.time).toString()).equals(each.time));
  }

  @Test
  void equalValuesOfOtherTypesGiveOneKeyInTheStoredForm() {
    assertThat(Key.of(5, OffsetDateTime.parse("2027-01-02T09:00+02:00")))
        .isEqualTo(Key.of(new BigDecimal("5.00"), Instant.parse("2027-01-02T07:00:00Z")))
        .hasSameHashCodeAs(Key.of(5.0, ZonedDateTime.parse("2027-01-02T07:00Z")))
        .isNotEqualTo(Key.of(5))
        .doesNotHaveSameHashCodeAs(Key.of(5));
    assertThatThrownBy(() -> Key.of("a", null)).hasMessageContaining("a part is null");
    assertThat(Key.of("a b", -12, 0, 0.5, DayOfWeek.MONDAY, true, LocalDate.of(2027, 1, 2)))
        .hasToString("a$20b#N49887~#O#P5005#MONDAY#true#2027-01-02");
  }
}
