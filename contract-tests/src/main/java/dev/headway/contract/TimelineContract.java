package dev.headway.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.contract.PortCall.PutCall;
import dev.headway.contract.PortCall.ReportsCall;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport;
import dev.headway.records.WriteOptions;
import dev.headway.timelines.Loaded;
import dev.headway.timelines.Report;
import dev.headway.timelines.Reports;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Time-based versioning. */
abstract class TimelineContract extends Fixture {
  private static final Index<String> BY_STATE =
      Index.of("GSI2", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(time)));

  private Timeline<String> devices;

  TimelineContract(StorageContract suite) {
    super(suite);
  }

  @BeforeEach
  void openTimeline() {
    devices = headway.timeline("DEVICE", String.class);
  }

  @Test
  void lateReportsOfAnyPrecisionAndOffsetFallIntoPlace() {
    devices.record("d1", OffsetDateTime.parse("2027-01-02T12:00:00.250001+02:00"), "third");
    devices.record("d1", Instant.parse("2027-01-02T10:00:00Z"), "first");
    devices.record("d1", Instant.parse("2027-01-02T10:00:00.250001001Z"), "fourth");
    devices.record("d1", OffsetDateTime.parse("2027-01-02T05:00:00.250-05:00"), "second");
    Instant second = Instant.parse("2027-01-02T10:00:00.250Z");

    assertThat(states(devices.reports("d1"))).containsExactly("first", "second", "third", "fourth");
    assertThat(devices.latest("d1").map(Report::state)).contains("fourth");
    assertThat(devices.asOf("d1", second.plusNanos(999)))
        .contains(new Report<>("d1", second, "second"));
    assertThat(devices.asOf("d1", second.minusSeconds(1))).isEmpty();
    assertThat(devices.asOf("d1", Instant.MIN)).isEmpty();
    assertThat(pages(devices.reports("d1").between(second, Instant.MAX).newestFirst(), 2))
        .map(page -> page.stream().map(Report::state).toList())
        .containsExactly(List.of("fourth", "third"), List.of("second"));
    assertThat(devices.latest("d2")).isEmpty();
  }

  @Test
  void atOneInstantAnotherReportIsKeptAndARepeatAddsNothing() {
    Stream.of("A", "B", "A", "C", "B").forEach(state -> devices.record("d1", state));

    List<String> states = states(devices.reports("d1"));
    assertThat(states).startsWith("A").containsExactlyInAnyOrder("A", "B", "C");
    assertThat(states(devices.reports("d1").newestFirst()))
        .containsExactly(states.get(2), states.get(1), "A");

    devices.record("d1", NOON.minusNanos(1), "before");
    devices.deleteAt("d1", NOON);
    assertThat(states(devices.reports("d1"))).containsExactly("before");
  }

  @Test
  void equalReportsAtOneInstantAreOneAcrossPagesToo() {
    RecordKey key = new RecordKey(RecordKey.Kind.TIMELINE, "DEVICE", "d1", "");
    devices.record("d1", "A");
    devices.record("d1", "B");
    storage
        .versions()
        .delete(List.of(new ItemId.OfReport(key, StoredReport.Place.firstAt(NOON))), TIMEOUT);

    devices.record("d1", "B");

    assertThat(pages(devices.reports("d1"), 1)).flatMap(page -> page).hasSize(1);
    assertThat(pages(devices.reports("d1").newestFirst(), 1)).flatMap(page -> page).hasSize(1);
  }

  @Test
  void theLatestOfManyComeInTheOrderAskedForWithoutThoseThatHaveNone() {
    List<String> ids = IntStream.range(0, 40).mapToObj(i -> "d" + (39 - i)).toList();
    ids.forEach(id -> devices.record(id, NOON, id));
    devices.record("d7", NOON.minusSeconds(1), "earlier");

    Map<String, Report<String>> latest =
        devices.latestOfEach(Stream.concat(Stream.of("none", "d39"), ids.stream()).toList());

    assertThat(latest.keySet()).containsExactlyElementsOf(ids);
    assertThat(latest.values()).map(Report::state).isEqualTo(ids);
    assertThatThrownBy(() -> devices.latestOfEach(List.of("d1", "")))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aTimeTooFarAheadIsRefused() {
    assertThatThrownBy(() -> devices.record("d1", NOON.plusSeconds(301), "early"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("DEVICE#d1", "ahead");
    assertThatThrownBy(() -> devices.record("d1", Instant.MIN, "ancient"))
        .isInstanceOf(InvalidInputException.class);
    headway
        .timeline(
            "DEVICE",
            String.class,
            TimelineOptions.<String>defaults().withMaxSkew(Duration.ofHours(1)))
        .record("d1", NOON.plusSeconds(3600), "allowed");

    assertThat(states(devices.reports("d1"))).containsExactly("allowed");
  }

  @Test
  void aBulkLoadAnswersForEachReport() {
    List<Report<String>> reports =
        new ArrayList<>(
            IntStream.range(0, 60)
                .mapToObj(i -> new Report<>("d" + i % 2, NOON.minusSeconds(i), "r" + i))
                .toList());
    reports.add(30, new Report<>("", NOON, "no id"));

    List<Loaded<String>> loaded = devices.recordAll(reports);

    assertThat(loaded).extracting(Loaded::report).isEqualTo(reports);
    assertThat(loaded).filteredOn(each -> each.error().isPresent()).containsExactly(loaded.get(30));
    assertThat(devices.reports("d1").stream()).hasSize(30);
  }

  @Test
  void aReportThatIsNotAcknowledgedIsUnknownAndNamesItsTime() {
    probe.cut(PutCall.class);
    Timeline<String> hurried =
        Headway.builder(probe.storage())
            .timeout(Duration.ofMillis(50))
            .build()
            .timeline("DEVICE", String.class);

    assertThat(unknown(() -> hurried.record("d1", Instant.EPOCH, "up")))
        .isEqualTo(Instant.EPOCH.toString());
  }

  @Test
  void aRecordInTheSamePartitionIsNoReport() {
    headway
        .records("DEVICE", Wallet.class)
        .create("d1", Wallet.of(0), WriteOptions.requestId("r1"));
    headway.flush();
    assertThat(devices.latest("d1")).isEmpty();

    indexed().record("d1", "up");

    assertThat(states(devices.reports("d1").newestFirst())).containsExactly("up");
  }

  @Test
  void theCurrentStateOnlyMovesForwardAndFollowsDeletes() {
    Timeline<String> fleet = indexed();
    fleet.record("d1", NOON.minusSeconds(10), "FAULT");
    fleet.record("d1", NOON.minusSeconds(20), "OK");
    another()
        .timeline("DEVICE", String.class, TimelineOptions.index(BY_STATE))
        .record("d2", NOON.minusNanos(1), "FAULT");
    assertInState(fleet, "FAULT", "d1", "d2");
    assertThat(fleet.query(BY_STATE, Key.of("FAULT")).from(Key.of(NOON.minusSeconds(5))).stream())
        .containsExactly(new Report<>("d2", NOON.minusNanos(1), "FAULT"));

    devices.record("d2", NOON, "OK");
    fleet.deleteAt("d1", NOON.minusSeconds(10));
    assertInState(fleet, "FAULT");
    assertInState(fleet, "OK", "d1", "d2");

    fleet.erase("d1");
    assertInState(fleet, "OK", "d2");
    assertThat(fleet.latest("d1")).isEmpty();
    assertThat(fleet.verifyIndexes(ScanOptions.defaults()))
        .extracting(ScanReport::records, ScanReport::found)
        .containsExactly(2L, 0L);
    assertThatThrownBy(() -> fleet.record("d3", ""))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("partition key is empty");
    assertThat(fleet.latest("d3")).isEmpty();
  }

  @Test
  void twoDeletesThatOverlapLeaveNeitherReportOnTheHead() {
    Timeline<String> fleet = indexed();
    IntStream.rangeClosed(1, 3).forEach(i -> fleet.record("d1", NOON.plusSeconds(i), "state" + i));
    probe.once(ReportsCall.class, PortRequest::proceed);
    probe.once(
        ReportsCall.class,
        real -> {
          var second = real.proceed();
          another().timeline("DEVICE", String.class).deleteAt("d1", NOON.plusSeconds(2));
          return second;
        });

    fleet.deleteAt("d1", NOON.plusSeconds(3));

    assertInState(fleet, "state1", "d1");
  }

  @Test
  void reportsExpireCountingFromTheirArrival() {
    Timeline<String> brief =
        headway.timeline(
            "DEVICE",
            String.class,
            TimelineOptions.<String>defaults().keepFor(Duration.ofHours(1)));
    brief.record("d1", NOON, "newer");
    now = NOON.plusSeconds(1800);
    brief.record("d1", NOON.minus(Duration.ofDays(30)), "late");
    now = NOON.plusSeconds(3600);

    assertThat(brief.latest("d1").map(Report::state)).contains("late");
    assertThat(states(brief.reports("d1").newestFirst())).containsExactly("late");
  }

  private Timeline<String> indexed() {
    return headway.timeline("DEVICE", String.class, TimelineOptions.index(BY_STATE));
  }

  private static void assertInState(Timeline<String> fleet, String state, String... ids) {
    eventually(
        () ->
            assertThat(fleet.query(BY_STATE, Key.of(state)).stream().map(Report::id))
                .containsExactly(ids));
  }

  private static List<String> states(Reports<String> reports) {
    return reports.stream().map(Report::state).toList();
  }
}
