package dev.headway.examples;

import dev.headway.Headway;
import dev.headway.dynamodb.TableLayout;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.paging.Page;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Consumer;

/** Devices that report their status, and an index of those that are at fault. */
final class Fleet {
  enum State {
    OK,
    FAULT
  }

  record Status(State state, int battery) {}

  private Fleet() {}

  /** Returns the layout of a table whose timelines other code began. */
  static TableLayout handWritten() {
    return TableLayout.defaults().withReportKeysLike("State#2020-11-10T09:00:00", ZoneOffset.UTC);
  }

  static void run(Headway headway, Consumer<String> out) {
    Index<Status> byState =
        Index.of(
            "GSI2",
            (id, status, time) ->
                status.state() == State.OK
                    ? Optional.empty()
                    : IndexKeys.of(Key.of(status.state()), Key.of(time)));
    Index<Status> alarms = byState.withShards(16);
    Timeline<Status> devices =
        headway.timeline("DEVICE", Status.class, TimelineOptions.index(alarms));
    headway.ensureTable();

    Instant anHourAgo = Instant.now().minusSeconds(3600);
    devices.record("d1", new Status(State.FAULT, 3));
    devices.record("d1", anHourAgo, new Status(State.OK, 40)); // Late, so it falls into place.
    Optional<Report<Status>> latest = devices.latest("d1");
    Optional<Report<Status>> then = devices.asOf("d1", anHourAgo.plusSeconds(60));
    out.accept(
        "fleet: d1 is " + latest.orElseThrow().state() + " and was " + then.orElseThrow().state());

    Page<Report<Status>> faulty =
        devices.query(alarms, Key.of(State.FAULT)).from(Key.of(anHourAgo)).descending().page(50);
    out.accept("fleet: at fault " + faulty.items().stream().map(Report::id).toList());
  }
}
