package dev.headway.port;

import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The default methods of {@link VersionStore} that rest on its other methods. */
final class DerivedCalls {
  private DerivedCalls() {}

  static Head claim(VersionStore store, RecordKey key, TimeBudget budget) {
    Head head = store.head(key, budget.next());
    if (!head.exists()) {
      return head;
    }
    Commit claim = new Commit(key, head, head.claimed(), List.of());
    CommitResult result = store.commit(List.of(claim), budget.next());
    if (result instanceof CommitResult.Committed) {
      return claim.next();
    }
    // A claim that is made twice does no harm, so an unknown outcome needs no check.
    throw new StoreUnavailableException("a claim was not confirmed", cause(result));
  }

  static List<Entry> missing(VersionStore store, List<Entry> entries, TimeBudget budget) {
    return entries.stream()
        .filter(
            entry ->
                entry.mayChange()
                    || stored(store, entry, budget.next())
                        .map(item -> entry.isNotOwnedBy(item.commitId()))
                        .orElse(true))
        .toList();
  }

  private static Optional<? extends Entry> stored(
      VersionStore store, Entry entry, Duration timeout) {
    return entry instanceof Marker marker
        ? store.markers(entry.key(), Set.of(marker.requestId()), timeout).stream().findFirst()
        : store.version(entry.key(), entry.version(), timeout);
  }

  static Optional<StoredVersion> version(
      VersionStore store, RecordKey key, long number, Duration timeout) {
    Slice<StoredVersion, Long> slice = store.versions(key, number, number, 1, timeout);
    if (slice.items().isEmpty() && Long.valueOf(number).equals(slice.resume())) {
      throw new StoreUnavailableException("a read stopped before version " + number, null);
    }
    return slice.items().stream().findFirst();
  }

  static ScannedItem.Batch items(
      VersionStore store, ScanRange range, @Nullable Attributes after, Duration timeout) {
    Slice<RecordKey, Attributes> keys =
        range.segment() == 0
            ? store.scan(range.kind(), range.type(), after, 1, timeout)
            : new Slice<>(List.of(), null);
    return new ScannedItem.Batch(
        keys.map(
            key -> new OnlyRow(key, Objects.requireNonNullElse(keys.resume(), Attributes.EMPTY)),
            position -> position),
        1);
  }

  private record OnlyRow(RecordKey key, Attributes position) implements ScannedItem.Row {
    @Override
    public Optional<ScannedItem> read() {
      return Optional.of(new ScannedItem.KeyOnly(key));
    }
  }

  private static @Nullable Throwable cause(CommitResult result) {
    if (result instanceof CommitResult.TryAgain refused) {
      return refused.cause();
    }
    return result instanceof CommitResult.Unknown unknown ? unknown.cause() : null;
  }
}
