package dev.headway.port;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A last activity as other code may have written it. */
class SummaryTest {
  @ParameterizedTest
  @CsvSource({
    "1800000000,2027-01-15T08:00:00Z",
    "1800000000123,2027-01-15T08:00:00.123Z",
    "99999999999,5138-11-16T09:46:39Z",
    "100000000000,1973-03-03T09:46:40Z"
  })
  void aNumberCountsSecondsOrMilliseconds(long count, Instant time) {
    assertThat(activity(Value.Num.of(count))).contains(time);
  }

  @Test
  void textIsATimeWithAnyOffsetOrElseNoActivity() {
    assertThat(activity(new Value.Text("2027-01-02T09:00:00+02:00")))
        .contains(Instant.parse("2027-01-02T07:00:00Z"));
    assertThat(activity(new Value.Text("yesterday"))).isEmpty();
  }

  private static Optional<Instant> activity(Value stored) {
    return new Summary(Attributes.EMPTY).with(Summary.LAST_ACTIVITY, stored).lastActivity();
  }
}
