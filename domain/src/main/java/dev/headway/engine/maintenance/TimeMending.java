package dev.headway.engine.maintenance;

import dev.headway.engine.Engine;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.versions.VersionItems;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.port.IndexEntry;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/**
 * Puts right the times that a record's versions got from a clock that was far ahead. The true ones
 * are lost, so each becomes the time of mending, by which it is known to have existed.
 */
final class TimeMending {
  private final IndexedType type;
  private final Engine engine;
  private final RecordKey key;
  private final ReadRate rate;
  private long first = Long.MAX_VALUE;

  /** The earliest sound time above a wrong one, as a mending that was cut short leaves. */
  private Instant limit = Instant.MAX;

  TimeMending(IndexedType type, RecordKey key, ReadRate rate) {
    this.type = type;
    this.engine = type.engine();
    this.key = key;
    this.rate = rate;
  }

  /** Takes in a version. Those that are wrong come before those above them. */
  void see(StoredVersion version) {
    if (engine.timing().isFromWrongClock(version.time())) {
      first = Math.min(first, version.number());
    } else if (version.number() > first
        && !version.commitId().isEmpty()
        && version.time().isBefore(limit)) {
      limit = version.time();
    }
  }

  /** Returns the first version with a wrong time. */
  OptionalLong first() {
    return first == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(first);
  }

  /** The head comes first, since each new version takes its time from there. */
  void mend() {
    Instant now = engine.timing().now();
    Instant time = limit.isBefore(now) ? limit : now;
    Change<Long> onHead =
        drafts -> {
          Draft draft = drafts.get(0);
          StoredVersion newest = draft.current();
          long latest = draft.latest();
          if (newest == null || !engine.timing().isFromWrongClock(newest.time())) {
            return Verdict.of(new Effect.Keep(), () -> latest);
          }
          type.checkComplete(key);
          StoredVersion mended = newest.notAfter(time);
          List<IndexEntry> indexed = type.due(mended, draft.indexed());
          Effect retime =
              commit -> {
                commit.show(mended, indexed);
                commit.rewriteEntries(
                    entry ->
                        entry instanceof StoredVersion version ? version.notAfter(time) : entry);
              };
          return Verdict.of(retime, () -> latest);
        };
    long latest = engine.run(key, onHead, engine.timing().deadline());
    // So that no item that this instance is writing lands after its correction.
    engine.flush(engine.timing().deadline());
    VersionItems items = new VersionItems(engine, key);
    items.forEachSlice(
        first,
        latest,
        slice -> {
          rate.countQuery(slice);
          items.write(
              slice.stream()
                  .filter(item -> engine.timing().isFromWrongClock(item.time()))
                  .map(item -> item.notAfter(time))
                  .toList());
        });
  }
}
