package dev.headway.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.TimingRig;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.stream.LongStream;

/** A history without the commit loop in front of it. */
abstract class HistoryRig extends TimingRig {

  final HistoryWriter history = new HistoryWriter(storage.versions(), timing);

  HistoryJob write(List<Entry> entries) {
    return history.write(entries, scheduler.nanoTime(), 0);
  }

  /** Gives "w1" a head that carries these versions and has that floor. */
  void setHead(List<Entry> carried, long floor) {
    Head next =
        new Head(
            new Head.Token(9999, "c", 0),
            null,
            floor,
            Head.Expiring.NONE,
            List.of(),
            carried.stream().map(StoredVersion.class::cast).toList(),
            List.of());
    assertThat(store.commit(List.of(new Commit(KEY, Head.NONE, next, List.of())), ANY))
        .isEqualTo(new CommitResult.Committed());
  }

  void flush() {
    history.flush(timing.deadline());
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
