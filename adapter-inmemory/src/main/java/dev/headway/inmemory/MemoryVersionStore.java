package dev.headway.inmemory;

import dev.headway.errors.InvalidInputException;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.HistoryMode;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.Marker;
import dev.headway.port.MessageWrite;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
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

/** A {@link VersionStore} on shelves. Nothing here blocks, so timeouts do not matter. */
final class MemoryVersionStore extends MemoryReports implements VersionStore {
  private final HistoryMode mode;

  MemoryVersionStore(Shelves shelves, Mishaps mishaps, HistoryMode mode) {
    super(shelves, mishaps);
    this.mode = mode;
  }

  @Override
  public HistoryMode historyMode() {
    return mode;
  }

  @Override
  public List<Head> heads(List<RecordKey> keys, Duration timeout) {
    mishaps.checkUp();
    return keys.stream().map(key -> shelves.reading(key).head).toList();
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public Head claim(RecordKey key, Duration timeout) {
    Shelf shelf = shelves.reading(key);
    synchronized (shelf) {
      if (shelf.head.exists()) {
        shelf.head = shelf.head.claimed();
      }
      return shelf.head;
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
    Shelf shelf = shelves.writing(commit.key());
    synchronized (shelf) {
      if (!shelf.head.token().equals(commit.base().token()) || !revisionsHold(commit, shelf)) {
        mishaps.conflicts.increment();
        return new CommitResult.Conflict(Map.of(commit.key(), shelf.head), false);
      }
      CommitResult result = commit(commits, index + 1);
      if (result instanceof CommitResult.Committed && commit.writes()) {
        commit.entries().forEach(shelf::put);
        commit
            .messages()
            .forEach(write -> shelf.messages.put(write.message().number(), write.message()));
        shelves.setHead(commit.key(), shelf, commit.applyTo(shelf.head));
      }
      return result;
    }
  }

  private static boolean revisionsHold(Commit commit, Shelf shelf) {
    for (MessageWrite write : commit.messages()) {
      StoredMessage stored = shelf.messages.get(write.message().number());
      if (write.replaces() != (stored == null ? 0 : stored.revision())) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Slice<StoredVersion, Long> versions(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    return Slices.numbered(shelves.reading(key).versions, first, last, limit);
  }

  @Override
  public Optional<StoredVersion> version(RecordKey key, long number, Duration timeout) {
    return Optional.ofNullable(shelves.reading(key).versions.get(number));
  }

  @Override
  public List<Marker> markers(RecordKey key, Set<String> requestIds, Duration timeout) {
    return requestIds.stream()
        .map(shelves.reading(key).markers::get)
        .filter(Objects::nonNull)
        .toList();
  }

  @Override
  public Slice<Marker, String> allMarkers(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    return Slices.take(
        Slices.after(shelves.reading(key).markers, after).values(), limit, Marker::requestId);
  }

  @Override
  public List<Entry> missing(List<Entry> entries, Duration timeout) {
    return entries.stream()
        .filter(
            entry -> {
              Entry stored = shelves.reading(entry.key()).mapFor(entry).get(entry.name());
              return stored == null || entry.isNotOwnedBy(stored.commitId());
            })
        .toList();
  }

  @Override
  public List<Entry> write(List<Entry> entries, Duration timeout) {
    entries.forEach(entry -> shelves.writing(entry.key()).put(entry));
    return List.of();
  }

  @Override
  public List<Entry> delete(List<Entry> entries, Duration timeout) {
    entries.forEach(entry -> shelves.reading(entry.key()).mapFor(entry).remove(entry.name()));
    return List.of();
  }

  @Override
  public Slice<IndexHit, Attributes> query(
      IndexRange range, @Nullable Attributes after, int limit, Duration timeout) {
    return shelves.query(
        range.index().name(),
        range.partition(),
        range.low(),
        range.high(),
        range.descending(),
        after,
        limit);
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
        shelves.keys.tailSet(start, after == null).stream()
            .takeWhile(key -> key.kind() == kind && key.type().equals(type))
            .filter(key -> !shelves.reading(key).isEmpty())
            .limit(limit + 1L)
            .toList();
    return Slices.take(found, limit, key -> Attributes.builder(1).put("id", key.id()).build());
  }
}
