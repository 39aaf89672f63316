package dev.headway.engine.timelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.codec.Codecs;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.PutCall;
import dev.headway.contract.PortCall.ReportsCall;
import dev.headway.engine.Rig;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.timelines.Report;
import dev.headway.timelines.Reports;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What timelines ask of the store. */
class TimelineTest extends Rig {
  private static final RecordKey DEVICE =
      new RecordKey(RecordKey.Kind.TIMELINE, "DEVICE", "d1", "");

  record Old(String state) {}

  record New(String state, String firmware) {}

  private Timeline<String> devices;

  @BeforeEach
  void openTimeline() {
    devices = headway.timeline("DEVICE", String.class);
    // The first write of a type reads which indexes it requires.
    devices.deleteAt("none", NOON);
    settle();
  }

  @Test
  void aReportAndTheLatestAreOneRequestEachAndAPageAsksForOneMore() {
    assertThat(devices.record("d1", NOON.atOffset(ZoneOffset.ofHours(2)), "up"))
        .isEqualTo(new Report<>("d1", NOON, "up"));
    assertThat(devices.latest("d1")).isPresent();
    assertThat(devices.reports("d1").page(1).cursor()).isEmpty();

    assertThat(requests()).containsExactly("put@0", "reports@10", "reports@20");
    assertThat(calls(ReportsCall.class)).map(call -> call.args().limit()).containsExactly(1, 2);
  }

  @Test
  void aStoreOfWholeSecondsCutsTheClockRefusesFinerTimesAndRoundsAStartUp() {
    storage.setTimePrecision(ChronoUnit.SECONDS);
    now = NOON.plusMillis(999);

    assertThat(devices.record("d1", "up").time()).isEqualTo(NOON);
    assertThatThrownBy(() -> devices.record("d1", now, "up"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("whole Seconds");
    assertThat(devices.reports("d1").between(NOON.plusMillis(1), now).stream()).isEmpty();
    assertThat(requests()).containsExactly("put@0");
  }

  @Test
  void rangesNarrowEachOtherAndEachHasItsOwnCursor() {
    IntStream.range(0, 4).forEach(i -> devices.record("d1", NOON.plusSeconds(i), "" + i));
    Reports<String> middle =
        devices.reports("d1").between(NOON.plusSeconds(1), NOON.plusSeconds(2));
    String cursor = middle.page(1).cursor().orElseThrow();

    assertThat(middle.newestFirst().between(Instant.MIN, Instant.MAX).oldestFirst().stream())
        .map(Report::state)
        .containsExactly("1", "2");
    assertThatThrownBy(() -> middle.newestFirst().page(1, cursor))
        .isInstanceOf(InvalidCursorException.class)
        .hasMessageContaining("newest first");
    assertThatThrownBy(() -> middle.between(NOON.plusSeconds(1), NOON))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void equalStatesAtOtherInstantsAreAllShownThroughShortAndEmptyPages() {
    IntStream.range(0, 3)
        .forEach(
            i ->
                Stream.of("A", "B")
                    .forEach(state -> devices.record("d1", NOON.plusSeconds(i), state)));
    assertThat(devices.reports("d1").stream()).hasSize(6);

    once(ReportsCall.class, call -> call.proceedWith(call.args().withLimit(1)));
    assertThat(devices.reports("d1").page(1).items()).hasSize(1);

    once(ReportsCall.class, call -> call.proceedWith(call.args().withLimit(1)));
    once(ReportsCall.class, call -> new Slice<>(List.of(), call.args().after()));
    assertThat(devices.reports("d1").stream())
        .map(Report::state)
        .containsExactly("A", "B", "A", "B", "A", "B");
  }

  @Test
  void aBulkLoadKeepsToItsParallelismAndEndsAtARefusalThatConcernsAll() {
    Timeline<String> two =
        headway.timeline(
            "DEVICE", String.class, TimelineOptions.<String>defaults().withParallelism(2));
    List<Report<String>> reports =
        IntStream.range(0, 5).mapToObj(i -> new Report<>("d" + i, NOON, "up")).toList();

    assertThat(two.recordAll(reports)).hasSize(5);
    assertThat(requests()).containsExactly("put@0", "put@0", "put@10", "put@10", "put@20");
    always(PutCall.class, throwing(new StoreRejectedException("denied", null)));
    assertThatThrownBy(() -> two.recordAll(reports)).isInstanceOf(StoreRejectedException.class);
  }

  @Test
  void aReportWhoseOwnPlaceIsTakenIsAnError() {
    always(PutCall.class, call -> false);

    assertThatThrownBy(() -> devices.record("d1", "up")).isInstanceOf(DamagedDataException.class);
  }

  @Test
  void anEraseDeletesPageAfterPageAndWhatABatchLeavesOver() {
    Timeline<String> unlisted = other.timeline("DEVICE", String.class);
    IntStream.range(0, 1030).forEach(i -> unlisted.record("d1", NOON.minusSeconds(i), "up"));
    once(DeleteCall.class, call -> call.args().ids().subList(0, 25));

    devices.erase("d1");

    assertThat(unlisted.latest("d1")).isEmpty();
    assertThat(requests(ReportsCall.class)).hasSize(2);
    assertThat(requests(CommitCall.class)).isEmpty();
  }

  @Test
  void theCurrentStateTakesNoFieldFromAnEarlierReportAndARepeatDoesNotRewriteIt() {
    indexed(other, New.class).record("d1", NOON.minusSeconds(2), new New("up", "2.0"));
    Timeline<Old> older = indexed(headway, Old.class);
    older.record("d1", new Old("down"));
    assertThat(store.head(DEVICE, ANY).state())
        .isEqualTo(Codecs.of(Old.class).encode(new Old("down")));

    settle();
    older.record("d1", new Old("down"));

    assertThat(requests(CommitCall.class)).isEmpty();
  }

  @Test
  void aCurrentStateThatNoLongerFitsItsTypeBlocksNoReport() {
    indexed(other, Old.class).record("d1", NOON.minusSeconds(1), new Old("up"));

    indexed(headway, String.class).record("d1", "down");

    assertThat(store.head(DEVICE, ANY).state().text("value")).isEqualTo("down");
  }

  @Test
  void aHandleWithoutTheIndexStillTakesADeletedReportOffTheHead() {
    Timeline<String> fleet = indexed(other, String.class);
    fleet.record("d1", NOON.minusSeconds(1), "up");
    fleet.record("d1", "down");

    devices.deleteAt("d1", NOON);

    assertThat(store.head(DEVICE, ANY).state().text("value")).isEqualTo("up");
    assertThat(fleet.repairIndexes(ScanOptions.defaults()).mended()).isEqualTo(1);
  }

  private static <T> Timeline<T> indexed(Headway instance, Class<T> type) {
    Index<T> all = Index.of("GSI2", (id, state, time) -> IndexKeys.of(Key.of("all"), Key.of(time)));
    return instance.timeline("DEVICE", type, TimelineOptions.index(all));
  }
}
