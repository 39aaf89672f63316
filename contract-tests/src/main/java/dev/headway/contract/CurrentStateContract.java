package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.RecordKey;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A timeline's index agrees with its latest report. */
abstract class CurrentStateContract extends Fixture {
  private static final List<String> STATES = List.of("OK", "FAULT", "OFF");
  private static final Index<String> BY_STATE =
      Index.of("GSI2", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(id)));

  private Timeline<String> before;
  private Timeline<String> devices;

  CurrentStateContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void openTimelines() {
    before = another().timeline("DEVICE", String.class);
    devices = headway.timeline("DEVICE", String.class, TimelineOptions.index(BY_STATE));
  }

  @Test
  void aLateFirstReportDoesNotHideALaterOneFromBeforeTheIndex() {
    before.record("d1", NOON, "FAULT");

    devices.record("d1", NOON.minusSeconds(60), "OK");

    assertListed("d1 FAULT");
  }

  @Test
  void aRepairAddsSilentTimelinesAndFollowsReportsThatMissedTheIndex() {
    devices.record("d1", NOON.minusSeconds(60), "OK");
    before.record("d1", NOON, "FAULT");
    IntStream.range(0, 12)
        .forEach(i -> before.record("silent", NOON.minusSeconds(i), i == 0 ? "OFF" : "OK"));
    assertThat(devices.verifyIndexes(ScanOptions.defaults()).findings())
        .map(Finding::id)
        .containsExactlyInAnyOrder("d1", "silent");

    assertThat(devices.repairIndexes(ScanOptions.defaults()).mended()).isEqualTo(2);

    assertListed("d1 FAULT", "silent OFF");
    assertThat(devices.verifyIndexes(ScanOptions.defaults()))
        .extracting(ScanReport::records, ScanReport::found, ScanReport::cursor)
        .containsExactly(2L, 0L, Optional.empty());
  }

  @Test
  void aReportLeavesTheIndexWhenItExpires() {
    before.record("old", NOON.minusSeconds(60), "OFF");
    Timeline<String> expiring =
        headway.timeline(
            "DEVICE", String.class, TimelineOptions.index(BY_STATE).keepFor(Duration.ofHours(1)));
    List.of("d1", "d2", "old").forEach(id -> expiring.record(id, NOON, "FAULT"));
    now = NOON.plus(Duration.ofHours(2));
    assertListed();

    expiring.record("d2", NOON.minusSeconds(60), "OK");
    expiring.repairIndexes(ScanOptions.defaults());

    assertListed("d2 OK", "old OFF");
    assertThat(
            storage
                .versions()
                .head(new RecordKey(RecordKey.Kind.TIMELINE, "DEVICE", "d1", ""), TIMEOUT)
                .state()
                .size())
        .isZero();
  }

  @Test
  void aDeleteFallsBackToTheLatestWhoeverRecordedIt() {
    devices.record("d1", NOON.minusSeconds(60), "OK");
    before.record("d1", NOON.minusSeconds(30), "OFF");
    before.record("d1", NOON, "FAULT");

    devices.deleteAt("d1", NOON);

    assertListed("d1 OFF");
  }

  @Test
  void ofTheReportsOfOneInstantTheLastToBeStoredIsTheLatest() {
    for (int first = 0; first < STATES.size(); first++) {
      for (int step : List.of(1, 2)) {
        String id = first + "+" + step;
        List<String> order =
            Stream.iterate(first, i -> i + step).limit(3).map(i -> STATES.get(i % 3)).toList();
        order.forEach(state -> devices.record(id, NOON, state));
        devices.record(id, NOON, order.get(1));
        before.recordAll(
            order.stream().map(state -> new Report<>("bulk " + id, NOON, state)).toList());

        assertThat(devices.reports(id).stream().map(Report::state))
            .containsExactlyElementsOf(order);
        assertThat(devices.reports("bulk " + id).stream().map(Report::state))
            .containsExactlyElementsOf(order);
        assertThat(devices.latest(id).map(Report::state)).contains(order.get(2));
        eventually(
            () ->
                assertThat(devices.query(BY_STATE, Key.of(order.get(2))).stream().map(Report::id))
                    .contains(id));
      }
    }
  }

  private void assertListed(String... expected) {
    eventually(
        () ->
            assertThat(
                    STATES.stream()
                        .flatMap(state -> devices.query(BY_STATE, Key.of(state)).stream()))
                .allMatch(report -> devices.latest(report.id()).orElseThrow().equals(report))
                .map(report -> report.id() + " " + report.state())
                .containsExactlyInAnyOrder(expected));
  }
}
