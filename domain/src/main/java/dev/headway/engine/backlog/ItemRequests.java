package dev.headway.engine.backlog;

import dev.headway.engine.backlog.Conveyor.Parcel;
import dev.headway.port.Entry;
import dev.headway.port.Head;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The requests of the backlog. Each returns the entries that need more work. A deletion, and a
 * write that has been held up or has failed, looks at the head first, since the table may have gone
 * back to a backup meanwhile.
 */
record ItemRequests(VersionStore store, Scheduler scheduler) {
  List<Entry> missing(List<Parcel> parcels, Duration timeout) {
    return store.missing(parcels.stream().map(Parcel::entry).toList(), timeout);
  }

  List<Entry> write(List<Parcel> parcels, Duration timeout) {
    List<Entry> due = stillDue(parcels, ItemRequests::unwritten, timeout);
    return due.isEmpty() ? List.of() : store.write(due, timeout);
  }

  /** Deletes versions that are below the floor. A marker survives, without its reason. */
  List<Entry> remove(List<Parcel> parcels, Duration timeout) {
    List<Entry> due =
        stillDue(
            parcels,
            (head, entry) -> Optional.of(entry).filter(any -> head.hides(entry.version())),
            timeout);
    List<Entry> versions = due.stream().filter(StoredVersion.class::isInstance).toList();
    List<Entry> markers =
        due.stream()
            .filter(Marker.class::isInstance)
            .<Entry>map(marker -> ((Marker) marker).scrubbed())
            .toList();
    List<Entry> left =
        new ArrayList<>(versions.isEmpty() ? List.of() : store.delete(versions, timeout));
    left.addAll(markers.isEmpty() ? List.of() : store.write(markers, timeout));
    return left;
  }

  /** Returns the entries, and of the late ones what {@code check} makes of them and their heads. */
  private List<Entry> stillDue(
      List<Parcel> parcels, BiFunction<Head, Entry, Optional<Entry>> check, Duration timeout) {
    long now = scheduler.nanoTime();
    Map<RecordKey, Head> heads =
        heads(parcels.stream().filter(parcel -> parcel.shipment().isLate(now)).toList(), timeout);
    List<Entry> due = new ArrayList<>();
    for (Parcel parcel : parcels) {
      Head head = parcel.shipment().isLate(now) ? heads.get(parcel.entry().key()) : null;
      (head == null ? Optional.of(parcel.entry()) : check.apply(head, parcel.entry()))
          .ifPresent(due::add);
    }
    return due;
  }

  /** An entry that has left the head has its item or needs none, unless other code dropped it. */
  private static Optional<Entry> unwritten(Head head, Entry entry) {
    return Stream.<Entry>concat(head.carried().stream(), head.riding().stream())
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

  private Map<RecordKey, Head> heads(List<Parcel> parcels, Duration timeout) {
    List<RecordKey> keys = parcels.stream().map(parcel -> parcel.entry().key()).distinct().toList();
    List<Head> heads = keys.isEmpty() ? List.of() : store.heads(keys, timeout);
    return IntStream.range(0, keys.size()).boxed().collect(Collectors.toMap(keys::get, heads::get));
  }
}
