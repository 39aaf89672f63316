package dev.headway.engine.records;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.backlog.Backlog;
import dev.headway.engine.commit.Change;
import dev.headway.engine.commit.Effect;
import dev.headway.engine.commit.Engine;
import dev.headway.engine.time.Batches;
import dev.headway.paging.Listing;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Removes what lies below a record's floor. Each request has a deadline of its own. */
record Sweeper(Engine engine, RecordKey key) {
  /** Finishes an erase that has been committed. */
  void afterErase() {

    Head head = engine.head(key, engine.timing().deadline());
    stripErased(head);
    long floor = head.floor();
    Backlog.twice(engine.timing(), key, () -> deleteBelow(floor));
    scrubMarkers(floor);
  }

  /** Hands over the version items from {@code low} to {@code high}, a slice at a time. */
  void forEachSlice(long low, long high, Consumer<List<StoredVersion>> action) {
    for (Long next = low; next != null && next <= high; ) {
      long first = next;
      Slice<StoredVersion, Long> slice =
          request(
              timeout -> engine.store().versions(key, first, high, Listing.MAX_PAGE_SIZE, timeout));

      action.accept(slice.items());
      next = slice.resume();
    }
  }

  /** Makes a batch write of any size. */
  void apply(List<? extends Entry> entries, BiFunction<List<Entry>, Duration, List<Entry>> write) {
    Batches.write(
        engine.timing(), key, List.<Entry>copyOf(entries), VersionStore.WRITE_BATCH, write);
  }

  <V> V request(Function<Duration, V> request) {
    return engine.request(key, engine.timing().deadline(), request);
  }

  /** Removes what other code added after the head was cached, which the erase could not name. */
  private void stripErased(Head head) {
    StoredVersion newest = head.newest();
    if (newest != null && newest.life() == StoredVersion.Life.ERASED && newest.state().size() > 0) {
      // The claim makes the cached head stale, so that the commit is decided on the stored one.
      Head unused = request(timeout -> engine.store().claim(key, timeout));
      engine.run(
          key,
          Change.of(
              draft -> {
                StoredVersion current = requireNonNull(draft.current());
                return current.life() == StoredVersion.Life.ERASED
                    ? new Effect.Replace(current.withState(Attributes.EMPTY), List.of())
                    : new Effect.Keep();
              }),
          engine.timing().deadline());
    }
  }

  private void deleteBelow(long floor) {
    forEachSlice(1, floor - 1, versions -> apply(versions, engine.store()::delete));
  }

  private void scrubMarkers(long floor) {
    String next = null;
    do {
      String after = next;
      Slice<Marker, String> slice =
          request(timeout -> engine.store().allMarkers(key, after, Listing.MAX_PAGE_SIZE, timeout));
      apply(
          slice.items().stream()
              .filter(marker -> marker.version() < floor && !marker.equals(marker.scrubbed()))
              .map(Marker::scrubbed)
              .toList(),
          engine.store()::write);
      next = slice.resume();
    } while (next != null);
  }
}
