package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.Headway;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Timelines beside code that reads and writes them by hand. */
class HandWrittenTimelineTest {
  private static final Instant NINE = Instant.parse("2020-11-10T09:00:00Z");
  private static final Map<String, AttributeValue> OK = Map.of("value", fromS("OK"));

  private final TestTable table = TestTable.create(Setup.MOTO_AFTER_UPDATE);

  @AfterEach
  void close() {
    table.close();
  }

  @ParameterizedTest
  @CsvSource({
    "2020-11-10T09:00:00,Z,2020-11-10T09:01:00",
    "2020-11-10 10:00:00.000000,+01:00,2020-11-10 10:01:00.000000",
    "2020-11-10T04:00:00-05:00,,2020-11-10T04:01:00-05:00",
    "1604998800,,1604998860",
    "1604998800000,,1604998860000",
    "State#2020-11-10T09:00:00,Z,State#2020-11-10T09:01:00",
    "State#2020-11-10T09:00:00.000Z,,State#2020-11-10T09:01:00.000Z",
    "#AT.1604998800000,,#AT.1604998860000"
  })
  void keysOfAnotherFormAreRefusedUntilTheLayoutHasItAndThenContinued(
      String first, String offset, String next) {
    table.put("DEVICE#d1", first, OK);
    table.put("DEVICE#d1", "Metadata", Map.of());
    Timeline<String> unaware = devices(TableLayout.defaults());
    for (Runnable call :
        List.<Runnable>of(
            () -> unaware.latest("d1"),
            () -> unaware.asOf("d1", NINE.minusSeconds(1)),
            () -> unaware.reports("d1").page(5),
            () -> unaware.record("d1", "FAULT"),
            () -> unaware.erase("d1"))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(LayoutMismatchException.class)
          .hasMessageContainingAll("DEVICE#d1", first, "withReportKeysLike");
    }
    Timeline<String> devices =
        devices(
            offset == null
                ? TableLayout.defaults().withReportKeysLike(first)
                : TableLayout.defaults().withReportKeysLike(first, ZoneOffset.of(offset)));

    devices.record("d1", NINE, "OK");
    devices.record("d1", NINE.plusSeconds(60), "FAULT");

    assertThat(sortKeys()).containsExactlyInAnyOrder(first, next, "Metadata");
    devices.record("d1", NINE.plusSeconds(60), "OFF");
    assertThat(devices.reports("d1").stream())
        .containsExactly(
            new Report<>("d1", NINE, "OK"),
            new Report<>("d1", NINE.plusSeconds(60), "FAULT"),
            new Report<>("d1", NINE.plusSeconds(60), "OFF"));
    assertThat(devices.asOf("d1", NINE.plusSeconds(59)).map(Report::state)).contains("OK");
    assertThat(devices.asOf("d1", Instant.EPOCH.minusSeconds(1))).isEmpty();
    devices.erase("d1");
    assertThat(sortKeys()).containsExactly("Metadata");
  }

  @Test
  void otherItemsWhoseKeysHoldATimeMayShareAPartition() {
    devices(TableLayout.defaults()).record("d1", NINE, "OK");
    IntStream.range(10, 20)
        .forEach(
            day ->
                List.of("d1", "d2")
                    .forEach(id -> table.put("DEVICE#" + id, "ALERT#2020-11-" + day, Map.of())));

    devices(TableLayout.defaults()).record("d1", "FAULT");
    assertThat(devices(TableLayout.defaults()).asOf("d1", NINE.minusSeconds(1))).isEmpty();
    assertThatThrownBy(() -> devices(TableLayout.defaults()).record("d2", "OK"))
        .hasMessageContaining("withTrustedReportKeys");
    Timeline<String> trusting = devices(TableLayout.defaults().withTrustedReportKeys());
    trusting.record("d2", "OK");
    table.meter.reset();
    trusting.record("d3", "OK");
    assertThat(table.meter.requests()).isEqualTo(Map.of("PutItem", 1L));
  }

  @Test
  void anExampleThatIsAmbiguousOrWouldNotSortIsRefused() {
    assertThatThrownBy(() -> TableLayout.defaults().withReportKeysLike("2020-11-10T09:00:00"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("no zone");
    assertThatThrownBy(
            () -> TableLayout.defaults().withReportKeysLike("1604998800", ZoneOffset.UTC))
        .hasMessageContaining("zone of its own");
    assertThatThrownBy(() -> TableLayout.defaults().withReportKeysLike("10/11/2020 09:00"))
        .hasMessageContaining("must end in a time");
    assertThatThrownBy(
            () ->
                devices(TableLayout.defaults().withReportKeysLike("1604998800"))
                    .record("d1", Instant.EPOCH.minusSeconds(1), "OK"))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aPlainReverseQueryOfAnIndexedTimelineGivesTheNewestReport() {
    Headway headway = table.open();
    Timeline<String> devices =
        headway.timeline(
            "DEVICE",
            String.class,
            TimelineOptions.<String>index(
                    Index.of("GSI2", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(id))))
                .keepFor(Duration.ofDays(1)));
    headway.ensureTable();

    devices.record("d1", NINE, "OK");

    assertThat(sortKeys()).containsExactly("2020-11-10T09:00:00.000000000Z");
    assertThat(table.get("DEVICE#d1#hw_current", "CURRENT"))
        .containsEntry("hw_format", fromN("2"))
        .containsEntry("hw_ttl", table.get("DEVICE#d1", sortKeys().get(0)).get("hw_ttl"));
  }

  private Timeline<String> devices(TableLayout layout) {
    return table
        .open(table.storage(table.client).withLayout(layout))
        .timeline("DEVICE", String.class);
  }

  private List<String> sortKeys() {
    return table.sortKeys("DEVICE#d1");
  }
}
