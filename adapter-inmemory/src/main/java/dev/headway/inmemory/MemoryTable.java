package dev.headway.inmemory;

import dev.headway.internal.scalars.Utf8;
import dev.headway.port.ConversationGroup;
import dev.headway.port.Head;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.ItemChange;
import dev.headway.port.ListedConversation;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the records, and the indexes over their heads. */
final class MemoryTable {
  /** Holds conversations by shard. No derived index can have such a name. */
  private static final String BY_SHARD = "#shard";

  private static final RecordItems EMPTY = new RecordItems();
  private static final Comparator<Place> ORDER =
      Comparator.comparing(Place::index)
          .thenComparing(Place::partition)
          .thenComparing(Place::sort, Utf8.ORDER)
          .thenComparing(Place::tie);

  /** A position in an index. The tie tells apart heads with equal keys. */
  private record Place(String index, String partition, String sort, String tie) {}

  private final Map<RecordKey, RecordItems> byKey = new ConcurrentHashMap<>();
  final NavigableSet<RecordKey> keys = new ConcurrentSkipListSet<>();
  private final NavigableMap<Place, RecordKey> indexed = new ConcurrentSkipListMap<>(ORDER);

  final MemoryStream stream;

  MemoryTable(MemoryStream stream) {
    this.stream = stream;
  }

  private static String byOwner(Summary.Status status) {
    return "#" + status;
  }

  RecordItems reading(RecordKey key) {
    return byKey.getOrDefault(key, EMPTY);
  }

  RecordItems writing(RecordKey key) {
    return byKey.computeIfAbsent(
        key,
        absent -> {
          keys.add(key);
          return new RecordItems();
        });
  }

  void remove(RecordKey key) {
    keys.remove(key);
    byKey.remove(key);
  }

  /** Replaces a head, under its record's monitor, and moves it in the indexes. */
  void setHead(RecordKey key, RecordItems items, Head head) {
    List<Place> before = places(key, items.head);
    List<Place> after = places(key, head);
    moveOn(key, items, head);
    after.forEach(place -> indexed.put(place, key));
    before.stream().filter(place -> !after.contains(place)).forEach(indexed::remove);
  }

  /**
   * Replaces a head whose index keys stay, under its record's monitor, and tells the stream if its
   * number has moved.
   */
  void moveOn(RecordKey key, RecordItems items, Head head) {
    Head before = items.head;
    items.head = head;
    if (head.latest() != before.latest() && key.kind() != RecordKey.Kind.TIMELINE) {
      stream.add(new ItemChange.OfHead(key, before, head));
    }
  }

  Slice<IndexHit, Attributes> query(IndexRange range, @Nullable Attributes after, int limit) {
    return rows(
            range.index().name(),
            range.partition(),
            range.low(),
            range.high(),
            range.descending(),
            after,
            limit)
        .map(
            row ->
                new IndexHit(
                    row.getValue(),
                    row.getKey().sort,
                    position(row.getKey()),
                    reading(row.getValue()).head.newest()),
            MemoryTable::position);
  }

  Slice<ListedConversation, Attributes> list(
      ConversationGroup group, @Nullable Attributes after, int limit) {
    Slice<Map.Entry<Place, RecordKey>, Place> rows =
        group instanceof ConversationGroup.OfOwner owned
            ? rows(byOwner(owned.status()), owned.owner(), "", "~", true, after, limit)
            : rows(
                BY_SHARD, ((ConversationGroup.OfShard) group).shard(), "", "~", true, after, limit);
    return rows.map(
        row ->
            new ListedConversation(
                row.getValue(),
                row.getKey().sort,
                position(row.getKey()),
                new Summary(reading(row.getValue()).head.state())),
        MemoryTable::position);
  }

  private Slice<Map.Entry<Place, RecordKey>, Place> rows(
      String index,
      String partition,
      String from,
      String to,
      boolean descending,
      @Nullable Attributes after,
      int limit) {
    NavigableMap<Place, RecordKey> range =
        indexed.subMap(
            new Place(index, partition, from, ""),
            true,
            new Place(index, partition, to, "~"),
            true);
    Place last =
        after == null ? null : new Place(index, partition, after.text("sort"), after.text("tie"));
    return Slices.take(
        Slices.after(descending ? range.descendingMap() : range, last).entrySet(),
        limit,
        Map.Entry::getKey);
  }

  private static Attributes position(Place place) {
    return Attributes.builder(2).put("sort", place.sort).put("tie", place.tie).build();
  }

  private static List<Place> places(RecordKey key, Head head) {
    if (key.kind() != RecordKey.Kind.CONVERSATION) {
      return head.indexed().isEmpty()
          ? List.of()
          : head.indexed().stream()
              .map(
                  entry ->
                      new Place(
                          entry.index().name(),
                          entry.partition(),
                          entry.sort(),
                          key.kind() + " " + key))
              .toList();
    }
    Summary summary = new Summary(head.state());
    String sort = summary.text(Summary.LAST_ACTIVITY) + '#' + key.id();
    return Stream.of(
            new Place(byOwner(summary.status()), summary.owner(), sort, ""),
            new Place(BY_SHARD, summary.text(Summary.SHARD), sort, ""))
        .filter(place -> !place.partition.isEmpty() && summary.isListed())
        .toList();
  }
}
