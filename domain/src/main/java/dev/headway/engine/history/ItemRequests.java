package dev.headway.engine.history;

import dev.headway.engine.history.BatchSender.PendingItem;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.ItemId;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The requests of the backlog. Each returns the items that need more work. A deletion, and a write
 * that has been held up or has failed, looks at the head first, since the table may have gone back
 * to a backup meanwhile.
 */
record ItemRequests(VersionStore store, Scheduler scheduler) {
  List<ItemId> missing(List<PendingItem> items, Duration timeout) {
    return ids(store.missing(items.stream().map(PendingItem::entry).toList(), timeout));
  }

  List<ItemId> write(List<PendingItem> items, Duration timeout) {
    List<Entry> due = stillDue(items, PendingItem::entry, ItemRequests::unwritten, timeout);
    return due.isEmpty() ? List.of() : ids(store.write(due, timeout));
  }

  /**
   * Deletes the versions and messages that their head hides. A marker survives, without its reason.
   */
  List<ItemId> remove(List<PendingItem> items, Duration timeout) {
    List<PendingItem> due =
        stillDue(
            items,
            item -> item,
            (head, item) -> Optional.of(item).filter(any -> item.isHiddenBy(head)),
            timeout);
    List<ItemId> hidden =
        due.stream().map(PendingItem::id).filter(id -> !(id instanceof ItemId.OfMarker)).toList();
    List<Entry> markers =
        due.stream()
            .filter(item -> item.id() instanceof ItemId.OfMarker)
            .<Entry>map(item -> ((Marker) item.entry()).scrubbed())
            .toList();
    List<ItemId> left =
        new ArrayList<>(hidden.isEmpty() ? List.of() : store.delete(hidden, timeout));
    left.addAll(markers.isEmpty() ? List.of() : ids(store.write(markers, timeout)));
    return left;
  }

  private static List<ItemId> ids(List<Entry> entries) {
    return entries.stream().map(Entry::id).toList();
  }

  /**
   * Returns a part of each item, and of the late ones what {@code check} makes of it and the head.
   */
  private <T> List<T> stillDue(
      List<PendingItem> items,
      Function<PendingItem, T> part,
      BiFunction<Head, T, Optional<T>> check,
      Duration timeout) {
    long now = scheduler.nanoTime();
    Map<RecordKey, Head> heads =
        heads(items.stream().filter(item -> item.job().isLate(now)).toList(), timeout);
    List<T> due = new ArrayList<>();
    for (PendingItem item : items) {
      Head head = item.job().isLate(now) ? heads.get(item.id().key()) : null;
      (head == null ? Optional.of(part.apply(item)) : check.apply(head, part.apply(item)))
          .ifPresent(due::add);
    }
    return due;
  }

  /** An entry that has left the head has its item or needs none, unless other code dropped it. */
  private static Optional<Entry> unwritten(Head head, Entry entry) {
    return head.entries().stream()
        .filter(
            held -> held.name().equals(entry.name()) && held.commitId().equals(entry.commitId()))
        .findFirst()
        // The head's attributes can be changed by other code, and its time by mending.
        .map(
            held ->
                held instanceof StoredVersion version
                    ? ((StoredVersion) entry).notAfter(version.time())
                    : held)
        .or(
            () ->
                Optional.of(entry)
                    .filter(
                        any ->
                            !head.hides(entry.version())
                                && head.foreign().stream()
                                    .anyMatch(range -> range.last() > entry.version())));
  }

  private Map<RecordKey, Head> heads(List<PendingItem> items, Duration timeout) {
    List<RecordKey> keys = items.stream().map(item -> item.id().key()).distinct().toList();
    List<Head> heads = keys.isEmpty() ? List.of() : store.heads(keys, timeout);
    return IntStream.range(0, keys.size()).boxed().collect(Collectors.toMap(keys::get, heads::get));
  }
}
