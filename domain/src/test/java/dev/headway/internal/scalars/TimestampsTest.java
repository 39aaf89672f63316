package dev.headway.internal.scalars;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampsTest {
  @ParameterizedTest
  @CsvSource({
    "2027-01-02T07:08:09Z,true",
    "0000-12-31T23:59:59.000Z,true",
    "9999-10-30T20:50:50.123456789Z,true",
    "2027-01-02T07:08:09.1234567890Z,false",
    "2027-01-02T07:08:09.123456789ZZ,false",
    "2027-01-02T07:08:0Z,false",
    "2027-01-02T07:08:09+00:00,false"
  })
  void theFastParserTakesEveryFormThatTheLibraryWrites(String text, boolean plain) {
    assertThat(Timestamps.isPlain(text)).isEqualTo(plain);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2027-01-02T07:08:09Z",
        "2027-12-31T23:59:59.5Z",
        "0000-01-01T00:00:00.123456789Z",
        "2027-01-02T24:00:00Z",
        "2016-12-31T23:59:60Z",
        "2027-01-02T09:00:00+02:00",
        "+10000-01-01T00:00:00Z",
        "2027-01-02t07:00:00z"
      })
  void theFastParserAgreesWithTheJdks(String text) {
    assertThat(Timestamps.parse(text)).isEqualTo(Instant.parse(text));
    assertThatThrownBy(() -> Timestamps.parse(text.replace(':', '-')))
        .isInstanceOf(DateTimeException.class);
  }

  @Property(seed = "1")
  void theFastFormatterAgreesWithTheJdks(
      @ForAll @LongRange(min = -70_000_000_000L, max = 260_000_000_000L) long seconds,
      @ForAll @IntRange(max = 999_999_999) int nanos) {
    Instant time = Instant.ofEpochSecond(seconds, nanos);
    List<ChronoUnit> units =
        List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);
    for (ChronoUnit unit : units) {
      assertThat(Timestamps.shortest(time.truncatedTo(unit)))
          .isEqualTo(time.truncatedTo(unit).toString());
      if (!time.isBefore(Timestamps.MIN) && !time.isAfter(Timestamps.MAX)) {
        assertThat(Timestamps.format(time, unit))
            .isEqualTo(
                new DateTimeFormatterBuilder()
                    .appendInstant(3 * units.indexOf(unit))
                    .toFormatter(Locale.ROOT)
                    .format(time));
      }
    }
  }

  @Test
  void theFastParserRefusesWhatTheJdksRefuses() {
    String plain = "2027-01-02T07:08:09.123Z";
    for (int i = 0; i < plain.length(); i++) {
      for (char wrong : "/;x".toCharArray()) {
        String text = plain.substring(0, i) + wrong + plain.substring(i + 1);
        assertThatThrownBy(() -> Timestamps.parse(text), text)
            .isInstanceOf(DateTimeException.class);
      }
    }
  }
}
