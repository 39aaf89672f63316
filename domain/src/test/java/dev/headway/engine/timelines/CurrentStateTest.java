package dev.headway.engine.timelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.PutCall;
import dev.headway.contract.PortCall.QueryCall;
import dev.headway.contract.PortCall.ReportsCall;
import dev.headway.engine.Rig;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.state.Attributes;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A timeline's current state, while reports and deletions overtake each other. */
class CurrentStateTest extends Rig {
  private static final RecordKey DEVICE =
      new RecordKey(RecordKey.Kind.TIMELINE, "DEVICE", "d1", "");
  private static final Index<String> BY_STATE =
      Index.<String>of("GSI2", (id, state, time) -> IndexKeys.of(Key.of(state), Key.of(id)))
          .withState();

  private Timeline<String> devices;
  private Timeline<String> elsewhere;

  /** Its reports do not move the current state. */
  private Timeline<String> unindexed;

  @BeforeEach
  void openTimelines() {
    devices = headway.timeline("DEVICE", String.class, TimelineOptions.index(BY_STATE));
    elsewhere = other.timeline("DEVICE", String.class, TimelineOptions.index(BY_STATE));
    unindexed = builder(memory).build().timeline("DEVICE", String.class);
    unindexed.record("another", "up");
  }

  @Test
  void onlyATimelinesFirstReportLooksForALaterOne() {
    devices.record("d1", at(1), "a");
    devices.record("d1", at(2), "b");

    assertThat(requests(ReportsCall.class)).hasSize(1);
    assertShows("b");
  }

  @Test
  void aFirstReportDoesNotReplaceALaterOneThatOvertookIt() {
    afterNextRead(() -> elsewhere.record("d1", at(2), "later"));

    devices.record("d1", at(1), "a");

    assertShows("later");
  }

  @Test
  void aFirstReportReplacesAnEarlierOneThatGotOntoTheHeadMeanwhile() {
    once(PutCall.class, call -> true);
    once(
        ReportsCall.class,
        call -> {
          elsewhere.record("d1", at(1), "earlier");
          unindexed.record("d1", at(2), "b");
          return call.proceed();
        });

    devices.record("d1", at(2), "b");

    assertShows("b");
  }

  @Test
  void aLaterReportThatIsFoundAndThenDeletedIsNotLeftOnTheHead() {
    unindexed.record("d1", at(2), "later");
    afterNextRead(() -> unindexed.deleteAt("d1", at(2)));

    devices.record("d1", at(1), "a");

    assertShows("a");
  }

  @Test
  void aReportThatIsDeletedOnItsWayToTheHeadIsNotLeftThere() {
    devices.record("d1", at(1), "a");
    once(
        PutCall.class,
        call -> {
          boolean stored = call.proceed();
          elsewhere.deleteAt("d1", at(2));
          return stored;
        });

    devices.record("d1", at(2), "deleted");

    assertShows("a");
  }

  @Test
  void aDeletionCostsReportsAReadOnlyWhileClocksMayDifferByThatMuch() {
    devices.record("d1", at(1), "a");
    devices.record("d1", at(2), "b");
    devices.deleteAt("d1", at(1));
    settle();

    now = NOON.plus(Duration.ofMinutes(3));
    devices.record("d1", "c");
    assertThat(requests(ReportsCall.class)).hasSize(1);
    now = NOON.plus(Duration.ofMinutes(5));
    devices.record("d1", "d");
    assertThat(requests(ReportsCall.class)).hasSize(1);
  }

  @Test
  void aDeletionOfNothingWritesNothing() {
    elsewhere.record("d1", at(1), "a");

    devices.deleteAt("d1", at(2));

    assertThat(requests(CommitCall.class)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1,c", "2,c", "3,b"})
  void aReportIsDeletedOnlyOnceTheHeadShowsTheLatestThatStays(int deleted, String stays) {
    List.of(1, 2, 3).forEach(i -> elsewhere.record("d1", at(i), "abc".substring(i - 1, i)));
    List<String> shown = new ArrayList<>();
    before(DeleteCall.class, () -> shown.add(store.head(DEVICE, ANY).state().text("value")));

    devices.deleteAt("d1", at(deleted));

    assertThat(shown).containsExactly(stays);
    assertShows(stays);
  }

  @Test
  void anEraseDeletesNoReportWhileALaggingIndexHasACopy() {
    elsewhere.record("d1", at(1), "a");
    lagTwiceAt("a");

    devices.erase("d1");

    assertThat(requests(QueryCall.class, DeleteCall.class))
        .map(request -> request.split("@", -1)[0])
        .containsExactly("query", "query", "query", "delete");
    assertThat(store.head(DEVICE, ANY).live()).isEmpty();
  }

  @Test
  void aDeletionDoesNotWaitForTheCopyOfAnotherReport() {
    elsewhere.record("d1", at(1), "a");
    elsewhere.record("d1", at(2), "a");
    lagTwiceAt("a");
    elsewhere.record("d1", at(3), "b");

    devices.deleteAt("d1", at(1));

    assertThat(requests(QueryCall.class)).hasSize(1);
  }

  @Test
  void aDeletionDoesNotWaitForTheCopyOfAReportThatCameMeanwhile() {
    elsewhere.record("d1", at(1), "a");
    before(QueryCall.class, () -> elsewhere.record("d1", at(1), "a"));

    devices.erase("d1");

    assertThat(requests(QueryCall.class)).hasSize(1);
    assertThat(store.head(DEVICE, ANY).live()).isEmpty();
  }

  @Test
  void aReportReplacesTheCopyOfAnotherThatHadItsPlace() {
    devices.record("d1", at(1), "a");
    deleteItemAt(at(1));

    devices.record("d1", at(1), "b");

    assertShows("b");
  }

  @Test
  void aTimelineWithoutIndexesNeedsNoCurrentState() {
    assertThat(unindexed.verifyIndexes(ScanOptions.defaults()))
        .extracting(ScanReport::records, ScanReport::found)
        .containsExactly(1L, 0L);
  }

  @Test
  void aRepairLeavesAReportThatCameMeanwhileOnTheHead() {
    showADeletedReport();
    // The first read is the check's, and the second the repair's.
    afterNextRead(() -> {});
    afterNextRead(() -> elsewhere.record("d1", at(3), "c"));
    List<String> shown = new ArrayList<>();
    afterNextRead(() -> shown.add(store.head(DEVICE, ANY).state().text("value")));

    devices.repairIndexes(ScanOptions.defaults());

    assertThat(shown).containsExactly("c");
  }

  @Test
  void aRepairShowsAReportThatLeftTheWrongHeadAlone() {
    showADeletedReport();
    afterNextRead(() -> {});
    afterNextRead(() -> elsewhere.record("d1", at(1).plusMillis(1), "between"));

    devices.repairIndexes(ScanOptions.defaults());

    assertShows("between");
  }

  @Test
  void aRepairDoesNotLeaveAReportOnTheHeadThatWasDeletedMeanwhile() {
    showADeletedReport();
    elsewhere.record("d1", at(0), "first");
    afterNextRead(() -> {});
    afterNextRead(() -> deleteItemAt(at(1)));

    devices.repairIndexes(ScanOptions.defaults());

    assertShows("first");
  }

  @Test
  void anIndexThatWasRepairedIsRequiredUntilItIsReleased() {
    devices.repairIndexes(ScanOptions.defaults());
    Supplier<Report<String>> withoutIndex =
        () -> builder(memory).build().timeline("DEVICE", String.class).record("d1", "a");

    assertThatThrownBy(withoutIndex::get).isInstanceOf(LayoutMismatchException.class);
    devices.releaseIndex("GSI2");
    assertThat(withoutIndex.get().state()).isEqualTo("a");
  }

  /** Leaves the report "a" at second 1, and on the head one at second 2 that has no item. */
  private void showADeletedReport() {
    unindexed.erase("another");
    elsewhere.record("d1", at(1), "a");
    elsewhere.record("d1", at(2), "b");
    deleteItemAt(at(2));
  }

  private void deleteItemAt(Instant time) {
    store.delete(List.of(new ItemId.OfReport(DEVICE, StoredReport.Place.firstAt(time))), ANY);
  }

  /** Makes the next two queries give what the index has under that state now. */
  private void lagTwiceAt(String state) {
    IndexRange range = new IndexRange(BY_STATE.ref(), Key.of(state).toString(), "", "~", false);
    Slice<IndexHit, Attributes> old = store.query(range, null, 10, ANY);
    assertThat(old.items()).hasSize(1);
    once(QueryCall.class, call -> old);
    once(QueryCall.class, call -> old);
  }

  private void afterNextRead(Runnable meanwhile) {
    once(
        ReportsCall.class,
        call -> {
          var read = call.proceed();
          meanwhile.run();
          return read;
        });
  }

  private void assertShows(String state) {
    assertThat(elsewhere.query(BY_STATE, Key.of(state)).stream())
        .map(Report::id)
        .containsExactly("d1");
  }

  private static Instant at(int second) {
    return NOON.minusSeconds(60).plusSeconds(second);
  }
}
