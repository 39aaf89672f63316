package dev.headway.examples.adapter;

import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.ItemId;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link VersionStore} for a store that can write only one item atomically. */
final class TreeVersions implements VersionStore {
  static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);

  final Map<RecordKey, Head> heads = new HashMap<>();
  final Map<ItemId.OfPart, byte[]> parts = new ConcurrentHashMap<>();
  private final Map<RecordKey, NavigableMap<Long, StoredMessage>> messages = new HashMap<>();
  private final Map<RecordKey, Items<Entry>> entries = new HashMap<>();
  private final Map<RecordKey, NavigableMap<Place, StoredReport>> reports = new HashMap<>();

  @Override
  public synchronized List<Head> heads(List<RecordKey> keys, Duration timeout) {
    return keys.stream().map(key -> heads.getOrDefault(key, Head.NONE)).toList();
  }

  @Override
  public synchronized CommitResult commit(List<Commit> commits, Duration timeout) {
    Commit commit = commits.get(0);
    if (commits.size() > 1 || !commit.entries().isEmpty() || !commit.messages().isEmpty()) {
      throw new StoreRejectedException(commit.key() + ": this store has no transactions", null);
    }
    Head stored = head(commit.key(), timeout);
    if (!commit.holdsOn(stored)) {
      return new CommitResult.Conflict(Map.of(commit.key(), stored), false);
    }
    heads.put(commit.key(), commit.applyTo(stored));
    return new CommitResult.Committed();
  }

  @Override
  public synchronized Slice<StoredVersion, Long> versions(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    Slice<Entry, Attributes> slice = entries(key).slice(name(first), name(last), null, limit);
    return slice.map(
        StoredVersion.class::cast,
        after -> slice.items().get(limit - 1).version() + (first > last ? -1 : 1));
  }

  @Override
  public synchronized List<Marker> markers(
      RecordKey key, Set<String> requestIds, Duration timeout) {
    return requestIds.stream()
        .map(id -> (Marker) entries(key).byKey.get(name(id)))
        .filter(Objects::nonNull)
        .toList();
  }

  @Override
  public synchronized Slice<Marker, String> allMarkers(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    return entries(key)
        .slice(name(""), name(HIGHEST), after == null ? null : Items.position(name(after)), limit)
        .map(Marker.class::cast, position -> position.text("key").substring(1));
  }

  @Override
  public synchronized List<Entry> write(List<Entry> batch, Duration timeout) {
    for (Entry entry : batch) {
      if (!(entry instanceof StoredMessage message)) {
        entries(entry.key()).byKey.put(name(entry.name()), entry);
      } else if (message.isNotOwnedBy(
          messages(entry.key()).computeIfAbsent(message.number(), absent -> message).commitId())) {
        throw new LayoutMismatchException(entry.key() + ": another message has that number", null);
      }
    }
    return List.of();
  }

  @Override
  public synchronized List<ItemId> delete(List<ItemId> ids, Duration timeout) {
    for (ItemId id : ids) {
      if (id instanceof ItemId.OfReport report) {
        timeline(id.key()).remove(report.place());
      } else if (id instanceof ItemId.OfMessage message) {
        messages(id.key()).remove(message.number());
      } else if (id instanceof ItemId.OfPart part) {
        parts.remove(part);
      } else {
        entries(id.key()).byKey.values().removeIf(entry -> entry.id().equals(id));
      }
    }
    return List.of();
  }

  @Override
  public synchronized Slice<IndexHit, Attributes> query(
      IndexRange range, @Nullable Attributes after, int limit, Duration timeout) {
    Items<IndexHit> hits = new Items<>();
    heads.forEach(
        (key, head) -> {
          for (IndexEntry entry : head.indexed()) {
            if (entry.index().equals(range.index())
                && entry.partition().equals(range.partition())) {
              String place = entry.sort() + '\0' + key.kind() + key;
              hits.byKey.put(
                  place, new IndexHit(key, entry.sort(), Items.position(place), head.newest()));
            }
          }
        });
    return range.descending()
        ? hits.slice(range.high() + '\1', range.low(), after, limit)
        : hits.slice(range.low(), range.high() + '\1', after, limit);
  }

  @Override
  public synchronized Slice<RecordKey, Attributes> scan(
      RecordKey.Kind kind, String type, @Nullable Attributes after, int limit, Duration timeout) {
    Items<RecordKey> keys = new Items<>();
    Stream.of(
            heads.keySet().stream(),
            entries.keySet().stream().filter(key -> !entries(key).byKey.isEmpty()),
            messages.keySet().stream().filter(key -> !messages(key).isEmpty()),
            reports.keySet().stream().filter(key -> !timeline(key).isEmpty()))
        .flatMap(some -> some)
        .filter(key -> key.kind() == kind && key.type().equals(type))
        .forEach(key -> keys.byKey.put(key.id(), key));
    return keys.slice("", HIGHEST, after, limit);
  }

  @Override
  public synchronized boolean put(StoredReport report, Duration timeout) {
    return report.equals(
        timeline(report.key())
            .merge(
                report.place(),
                report,
                (there, given) -> there.state().equals(given.state()) ? given : there));
  }

  @Override
  public synchronized Slice<StoredReport, Attributes> reports(
      RecordKey key,
      Place first,
      Place last,
      @Nullable Attributes after,
      int limit,
      Duration timeout) {
    return Items.slice(
            timeline(key), first, last, after == null ? null : Place.fromPosition(after), limit)
        .map(report -> report, Place::toPosition);
  }

  NavigableMap<Long, StoredMessage> messages(RecordKey key) {
    return messages.computeIfAbsent(key, absent -> new TreeMap<>(Long::compare));
  }

  Items<Entry> entries(RecordKey key) {
    return entries.computeIfAbsent(key, absent -> new Items<>());
  }

  private NavigableMap<Place, StoredReport> timeline(RecordKey key) {
    return reports.computeIfAbsent(key, absent -> new TreeMap<>(Place::compareTo));
  }

  /** Returns the sort key of a version's number or a request id. */
  private static String name(Object name) {

    return name instanceof Long number ? String.format(Locale.ROOT, "v%019d", number) : "r" + name;
  }
}
