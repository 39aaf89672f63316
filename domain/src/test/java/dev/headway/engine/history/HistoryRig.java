package dev.headway.engine.history;

import dev.headway.engine.Rig;
import dev.headway.engine.backlog.Backlog;
import dev.headway.engine.backlog.Shipment;
import dev.headway.engine.time.Chance;
import dev.headway.engine.time.Events;
import dev.headway.engine.time.Timing;
import dev.headway.port.Entry;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** A backlog without the commit loop in front of it. */
abstract class HistoryRig extends Rig {
  final Timing timing =
      new Timing(
          scheduler,
          () -> now,
          new Chance(random),
          Duration.ofSeconds(10),
          new Events(events::add, scheduler));
  final Backlog backlog = new Backlog(storage.versions(), timing);

  Shipment ship(List<Entry> entries) {
    return backlog.ship(entries, false, scheduler.nanoTime(), 0);
  }

  void flush() {
    backlog.flush(timing.deadline());
  }

  static List<Entry> versions(long from, long to) {
    return versions(from, to, 300);
  }

  /** Returns versions of "w1" whose items have that size. */
  static List<Entry> versions(long from, long to, int bytes) {
    Attributes state = Attributes.builder(1).put("t", "x".repeat(bytes - 263)).build();
    return LongStream.rangeClosed(from, to)
        .<Entry>mapToObj(number -> new StoredVersion(KEY, number, NOON, "c", state))
        .toList();
  }
}
