package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private final Times times = new Times();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2027-01-02T13:00:00Z",
        "2027-01-02t13:00z",
        " 2027-01-02 13:00:00.000000000000 UTC ",
        "2027-01-02 14:00 +01:00",
        "2027-01-02T14:00+01",
        "2027-01-02T08:00:00,0-0500",
        "2027-01-02T18:30 GMT+5:30",
        "2027-01-02T13Z",
        "20270102T130000Z",
        "2027/1/2 1:00 pm utc",
        "2027-01-02T14:00+01:00[Europe/Berlin]",
        "2027-01-02 14:00 europe/berlin",
        "2027–01–02 13:00Z",
        "2027-01-02 14:00+1",
        "1798894800",
        "1798894800000",
        "1798894800.0"
      })
  void oneInstantInManyForms(String text) {
    assertThat(times.start("--since", text))
        .isEqualTo(times.end("--until", text))
        .isEqualTo("2027-01-02T13:00:00Z");
  }

  @Test
  void aDateIsAWholeDayInUtcOrInTheGivenZone() {
    assertThat(times.start("--since", "2027-01-02")).isEqualTo("2027-01-02T00:00:00Z");
    assertThat(times.end("--until", "2027-01-02")).isEqualTo("2027-01-02T23:59:59.999999999Z");
    times.zone = "Europe/Berlin";
    assertThat(times.start("--since", "2027-01-02")).isEqualTo("2027-01-01T23:00:00Z");
    assertThat(times.start("--since", "2027-01-02 14:00:00.5"))
        .isEqualTo("2027-01-02T13:00:00.500Z");
  }

  @ParameterizedTest
  @CsvSource({
    "2027-01-02 13:00,without a zone",
    "01/02/2027,day and month",
    "2027-01-02 13:00 CST,zone CST",
    "2027-10-31 02:30 Europe/Berlin,clocks",
    "2027-02-30,FEBRUARY",
    "2027-01-02 13:00 PM Z,no hour 13",
    "yesterday,no time"
  })
  void whatIsAmbiguousOrNoTimeIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> times.start("--since", text))
        .isInstanceOf(Exit.class)
        .hasMessageContainingAll("--since", cause);
  }
}
