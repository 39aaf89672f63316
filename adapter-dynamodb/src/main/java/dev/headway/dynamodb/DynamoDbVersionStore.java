package dev.headway.dynamodb;

import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.HistoryMode;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.ItemId;
import dev.headway.port.JournalStore;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.ScanRange;
import dev.headway.port.ScannedItem;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.TimeBudget;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** {@link VersionStore} on a table. */
final class DynamoDbVersionStore extends DynamoDbReports implements VersionStore {
  private final HistoryMode mode;
  private final CommitSender sender;
  private final TimelineHeads timelines;

  DynamoDbVersionStore(Table table, HistoryMode mode) {
    super(table);
    this.mode = mode;
    this.sender = new CommitSender(table);
    this.timelines = new TimelineHeads(table);
  }

  @Override
  public HistoryMode historyMode() {
    return mode;
  }

  /** Other code that writes the unpadded layout would not keep a journal. */
  @Override
  public Optional<JournalStore> journals() {
    return table.layout.unpadded() ? Optional.empty() : Optional.of(new DynamoDbJournals(table));
  }

  @Override
  public boolean reserves(String attribute) {
    return table.layout.reserves(attribute);
  }

  @Override
  public List<Head> heads(List<RecordKey> keys, Duration timeout) {
    List<Map<String, AttributeValue>> wanted =
        Stream.concat(
                keys.stream().map(table.keys::head),
                keys.stream().filter(DynamoDbVersionStore::isTimeline).map(table.keys::oldHead))
            .distinct()
            .toList();
    Map<Map<String, AttributeValue>, Map<String, AttributeValue>> items = new HashMap<>();
    Iterator<Map<String, AttributeValue>> found =
        table.getAll(keys.get(0), wanted, new TimeBudget(timeout)).iterator();
    wanted.forEach(key -> items.put(key, found.next()));
    return keys.stream()
        .map(
            key -> {
              Head head = table.heads.read(key, items.getOrDefault(table.keys.head(key), Map.of()));
              return isTimeline(key)
                  ? timelines.merge(
                      key, head, items.getOrDefault(table.keys.oldHead(key), Map.of()))
                  : head;
            })
        .toList();
  }

  @Override
  public Head claim(RecordKey key, Duration timeout) {
    return table.updateHead(key, HeadUpdates.claim(), new TimeBudget(timeout));
  }

  @Override
  public CommitResult commit(List<Commit> commits, Duration timeout) {
    TimeBudget budget = new TimeBudget(timeout);
    CommitResult result = sender.send(commits, budget);
    return isTimeline(commits.get(0).key())
        ? timelines.finish(commits.get(0), result, budget)
        : result;
  }

  @Override
  public Slice<StoredVersion, Long> versions(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    TimeBudget budget = new TimeBudget(timeout);
    if (!table.layout.unpadded()) {
      return queries.numbered(
          key,
          first,
          last,
          limit,
          number -> table.keys.versionSort(key, number),
          item -> table.entries.version(key, item),
          StoredVersion::number,
          budget);
    }
    if (first == Long.MAX_VALUE) {
      long highest = highestUnpadded(key, budget);
      return highest < last
          ? new Slice<>(List.of(), null)
          : versions(key, highest, last, limit, budget.next());
    }
    // Unpadded keys do not sort by number, so each is asked for by name.
    long step = first > last ? -1 : 1;
    long count = Math.min(Math.min(limit, Table.READ_BATCH), Math.abs(last - first) + 1);
    List<Map<String, AttributeValue>> wanted =
        LongStream.range(0, count)
            .mapToObj(i -> table.keys.version(key, first + step * i))
            .toList();
    List<StoredVersion> found =
        table.getAll(key, wanted, budget).stream()
            .flatMap(item -> table.entries.version(key, item).stream())
            .toList();
    return new Slice<>(found, Queries.after(first + step * (count - 1), first, last));
  }

  @Override
  public Optional<StoredVersion> version(RecordKey key, long number, Duration timeout) {
    return table.entries.version(
        key, table.get(key, table.keys.version(key, number), new TimeBudget(timeout)));
  }

  @Override
  public List<Marker> markers(RecordKey key, Set<String> requestIds, Duration timeout) {
    return table
        .getAll(
            key,
            requestIds.stream().map(id -> table.keys.marker(key, id)).toList(),
            new TimeBudget(timeout))
        .stream()
        .filter(item -> !item.isEmpty())
        .map(
            item ->
                table
                    .entries
                    .marker(key, item)
                    .orElseThrow(
                        () ->
                            new LayoutMismatchException(
                                key
                                    + ": other code wrote the item where a request's marker belongs; use another request prefix",
                                null)))
        .toList();
  }

  @Override
  public Slice<Marker, String> allMarkers(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    Keys.Range all = Keys.Range.startingWith(table.keys.markerPrefix(key));
    Keys.Range rest = after == null ? all : new Keys.Range(all.low() + after + '\0', all.high());
    return queries.wanted(
        key,
        rest,
        false,
        limit,
        item -> table.entries.marker(key, item),
        Marker::requestId,
        new TimeBudget(timeout));
  }

  @Override
  public List<Entry> missing(List<Entry> wanted, Duration timeout) {
    Map<Map<String, AttributeValue>, Map<String, AttributeValue>> existing =
        table.existing(
            wanted.get(0).key(),
            wanted.stream().map(table.keys::entry).toList(),
            new TimeBudget(timeout));
    return wanted.stream()
        .filter(
            entry -> {
              Map<String, AttributeValue> item = existing.get(table.keys.entry(entry));
              return item == null
                  || entry.isNotOwnedBy(
                      Item.text(
                          item, Attribute.COMMIT, entry.mayChange() ? HeadItems.FOREIGN : ""));
            })
        .toList();
  }

  @Override
  public List<Entry> write(List<Entry> entries, Duration timeout) {
    if (entries.get(0) instanceof StoredMessage message) {
      new MessagePuts(table).putIfAbsent(message, new TimeBudget(timeout));
      return entries.subList(1, entries.size());
    }
    return table.batchWrite(
        entries.get(0).key(),
        entries,
        table.keys::entry,
        entry ->
            WriteRequest.builder().putRequest(put -> put.item(table.entries.write(entry))).build(),
        new TimeBudget(timeout));
  }

  @Override
  public List<ItemId> delete(List<ItemId> ids, Duration timeout) {
    return table.delete(ids.get(0).key(), ids, table.keys::item, new TimeBudget(timeout));
  }

  @Override
  public Slice<IndexHit, Attributes> query(
      IndexRange range, @Nullable Attributes after, int limit, Duration timeout) {
    return queries.index(
        range,
        after,
        limit,
        (key, sort, position, item) ->
            new IndexHit(
                key,
                sort,
                position,
                item.containsKey(Attribute.CARRY) ? table.heads.read(key, item).newest() : null),
        new TimeBudget(timeout));
  }

  @Override
  public Slice<RecordKey, Attributes> scan(
      RecordKey.Kind kind, String type, @Nullable Attributes after, int limit, Duration timeout) {
    return new TableScan(queries, kind, type).read(after, limit, new TimeBudget(timeout));
  }

  @Override
  public ScannedItem.Batch items(
      ScanRange range, @Nullable Attributes after, int limit, Duration timeout) {
    return new ItemScan(queries, range).read(after, limit, new TimeBudget(timeout));
  }

  private long highestUnpadded(RecordKey key, TimeBudget budget) {
    long highest = 0;
    Map<String, AttributeValue> after = Map.of();
    do {
      QueryResponse page =
          queries.page(key, table.keys.versions(key), false, Integer.MAX_VALUE, after, budget);
      for (Map<String, AttributeValue> item : page.items()) {
        highest = Math.max(highest, table.keys.versionNumber(key, item).orElse(0));
      }
      after = page.lastEvaluatedKey();
    } while (!after.isEmpty());
    return Math.min(highest, Long.MAX_VALUE - 1);
  }

  private static boolean isTimeline(RecordKey key) {
    return key.kind() == RecordKey.Kind.TIMELINE;
  }
}
