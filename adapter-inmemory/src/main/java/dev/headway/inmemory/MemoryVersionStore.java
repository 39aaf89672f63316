package dev.headway.inmemory;

import dev.headway.errors.InvalidInputException;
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
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link VersionStore} in memory. Nothing here blocks, so timeouts do not matter. */
final class MemoryVersionStore extends MemoryReports implements VersionStore {
  /** As on DynamoDB's default layout, so that a state which passes here passes there. */
  private static final Set<String> RESERVED = Set.of("PK", "SK", "Latest", "GSI1PK", "GSI1SK");

  private static final String RESERVED_PREFIX = "hw_";

  private final HistoryMode mode;

  MemoryVersionStore(MemoryTable table, Mishaps mishaps, HistoryMode mode) {
    super(table, mishaps);
    this.mode = mode;
  }

  @Override
  public HistoryMode historyMode() {
    return mode;
  }

  @Override
  public Optional<JournalStore> journals() {
    return Optional.of(new MemoryJournals(table, mishaps));
  }

  @Override
  public boolean reserves(String attribute) {
    return attribute.startsWith(RESERVED_PREFIX) || RESERVED.contains(attribute);
  }

  @Override
  public List<Head> heads(List<RecordKey> keys, Duration timeout) {
    mishaps.checkUp();
    return keys.stream().map(key -> table.reading(key).head).toList();
  }

  @Override
  public Head claim(RecordKey key, Duration timeout) {
    RecordItems items = table.reading(key);
    synchronized (items) {
      if (items.head.exists()) {
        items.head = items.head.claimed();
      }
      return items.head;
    }
  }

  @Override
  public CommitResult commit(List<Commit> commits, Duration timeout) {
    return mishaps.commit(() -> commit(commits, 0), () -> claim(commits.get(0).key(), timeout));
  }

  /** Locks and checks each record on the way in, and writes each on the way out. */
  private CommitResult commit(List<Commit> commits, int index) {
    if (index == commits.size()) {
      return new CommitResult.Committed();
    }
    Commit commit = commits.get(index);
    RecordItems items = table.writing(commit.key());
    synchronized (items) {
      if (!commit.holdsOn(items.head) || !revisionsHold(commit, items)) {
        mishaps.conflicts.increment();
        return new CommitResult.Conflict(Map.of(commit.key(), items.head), false);
      }
      CommitResult result = commit(commits, index + 1);
      if (result instanceof CommitResult.Committed && commit.writes()) {
        commit.entries().forEach(items::put);
        commit
            .messages()
            .forEach(write -> items.messages.put(write.message().number(), write.message()));
        table.setHead(commit.key(), items, commit.applyTo(items.head));
      }
      return result;
    }
  }

  private static boolean revisionsHold(Commit commit, RecordItems items) {
    return commit.messages().stream()
        .allMatch(write -> write.holdsOn(items.messages.get(write.message().number())));
  }

  @Override
  public Slice<StoredVersion, Long> versions(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    return Slices.numbered(table.reading(key).versions, first, last, limit);
  }

  @Override
  public List<Marker> markers(RecordKey key, Set<String> requestIds, Duration timeout) {
    return requestIds.stream()
        .map(table.reading(key).markers::get)
        .filter(Objects::nonNull)
        .toList();
  }

  @Override
  public Slice<Marker, String> allMarkers(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    return Slices.take(
        Slices.after(table.reading(key).markers, after).values(), limit, Marker::requestId);
  }

  @Override
  public List<Entry> missing(List<Entry> entries, Duration timeout) {
    // The default would read the real clock, which a simulation must not depend on.
    return entries.stream()
        .filter(
            entry -> {
              Entry stored = table.reading(entry.key()).stored(entry);
              return stored == null || entry.isNotOwnedBy(stored.commitId());
            })
        .toList();
  }

  @Override
  public List<Entry> write(List<Entry> entries, Duration timeout) {
    entries.forEach(entry -> table.writing(entry.key()).put(entry));
    return List.of();
  }

  @Override
  public List<ItemId> delete(List<ItemId> ids, Duration timeout) {
    for (ItemId id : ids) {
      if (id instanceof ItemId.OfReport report) {
        delete(report);
      } else {
        table
            .reading(id instanceof ItemId.OfPart ? RecordKey.conversation(id.key().id()) : id.key())
            .remove(id);
      }
    }
    return List.of();
  }

  @Override
  public Slice<IndexHit, Attributes> query(
      IndexRange range, @Nullable Attributes after, int limit, Duration timeout) {
    return table.query(range, after, limit);
  }

  @Override
  public Slice<RecordKey, Attributes> scan(
      RecordKey.Kind kind, String type, @Nullable Attributes after, int limit, Duration timeout) {
    RecordKey start;
    try {
      start = new RecordKey(kind, type, after == null ? "\0" : after.text("id"), "");
    } catch (InvalidInputException e) {
      throw new IllegalArgumentException("the position names no record", e);
    }
    List<RecordKey> found =
        table.keys.tailSet(start, after == null).stream()
            .takeWhile(key -> key.kind() == kind && key.type().equals(type))
            .filter(key -> !table.reading(key).isEmpty())
            .limit(limit + 1L)
            .toList();
    return Slices.take(found, limit, key -> Attributes.builder(1).put("id", key.id()).build());
  }
}
