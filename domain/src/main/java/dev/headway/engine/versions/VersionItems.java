package dev.headway.engine.versions;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Batches;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.paging.Listing;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Removes what lies below a record's floor. Each request has a deadline of its own. */
public record VersionItems(Engine engine, RecordKey key) {
  /** Finishes an erase that has been committed. */
  public void afterErase() {

    Head head = engine.head(key, engine.timing().deadline());
    stripErased(head);
    long floor = head.floor();
    HistoryWriter.twice(engine.timing(), key, () -> deleteBelow(floor));
    scrubMarkers(floor);
  }

  /** Hands over the version items from {@code low} to {@code high}, a slice at a time. */
  public void forEachSlice(long low, long high, Consumer<List<StoredVersion>> action) {
    for (Long next = low; next != null && next <= high; ) {
      long first = next;
      Slice<StoredVersion, Long> slice =
          request(
              timeout -> engine.store().versions(key, first, high, Listing.MAX_PAGE_SIZE, timeout));

      action.accept(slice.items());
      next = slice.resume();
    }
  }

  /** Returns those of any number of entries that have no item. */
  public List<Entry> missing(List<Entry> entries) {
    return Batches.of(entries, Sizes.READ_BATCH).stream()
        .flatMap(batch -> request(timeout -> engine.store().missing(batch, timeout)).stream())
        .toList();
  }

  /** Stores the items of any number of entries. */
  public void write(List<? extends Entry> entries) {
    Batches.write(
        engine.timing(),
        key,
        List.<Entry>copyOf(entries),
        entries.stream().anyMatch(Entry::mayChange) ? 1 : Sizes.WRITE_BATCH,
        engine.store()::write);
  }

  /** Deletes the items of any number of entries. */
  public void delete(List<? extends Entry> entries) {
    Batches.write(
        engine.timing(),
        key,
        entries.stream().map(Entry::id).toList(),
        Sizes.WRITE_BATCH,
        engine.store()::delete);
  }

  public <V> V request(Function<Duration, V> request) {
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
    forEachSlice(1, floor - 1, this::delete);
  }

  private void scrubMarkers(long floor) {
    String next = null;
    do {
      String after = next;
      Slice<Marker, String> slice =
          request(timeout -> engine.store().allMarkers(key, after, Listing.MAX_PAGE_SIZE, timeout));
      write(
          slice.items().stream()
              .filter(marker -> marker.version() < floor && !marker.equals(marker.scrubbed()))
              .map(Marker::scrubbed)
              .toList());
      next = slice.resume();
    } while (next != null);
  }
}
