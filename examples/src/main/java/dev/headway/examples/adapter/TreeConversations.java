package dev.headway.examples.adapter;

import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.IndexHit;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@link ConversationIndex} on the same heads. Without transactions, there are no messages or
 * artifacts.
 */
record TreeConversations(TreeVersions store) implements ConversationIndex {
  @Override
  public boolean touch(RecordKey key, String owner, Instant time, Duration timeout) {
    return change(
        key,
        summary -> Optional.of(summary.advancedTo(time)).filter(any -> summary.isVisibleTo(owner)));
  }

  @Override
  public boolean resetActivity(RecordKey key, Summary seen, Instant time, Duration timeout) {
    return change(
        key,
        summary ->
            Optional.of(summary.withActivity(time))
                .filter(any -> summary.lastActivity().equals(seen.lastActivity())));
  }

  @Override
  public Slice<IndexHit, Attributes> list(
      String owner,
      Summary.Status status,
      @Nullable Attributes after,
      int limit,
      Duration timeout) {
    return list(
        summary -> summary.owner().equals(owner) && summary.status() == status, after, limit);
  }

  private Slice<IndexHit, Attributes> list(
      Predicate<Summary> wanted, @Nullable Attributes after, int limit) {
    return store
        .index(
            (key, head) ->
                Stream.of(new Summary(head.state()))
                    .filter(wanted)
                    .map(summary -> summary.text(Summary.LAST_ACTIVITY)))
        .slice(TreeVersions.HIGHEST, "", after, limit);
  }

  @Override
  public Slice<IndexHit, Attributes> listShard(
      String shard, @Nullable Attributes after, int limit, Duration timeout) {
    return list(summary -> summary.text(Summary.SHARD).equals(shard), after, limit);
  }

  @Override
  public Slice<StoredMessage, Long> messages(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    return new Slice<>(List.of(), null);
  }

  @Override
  public Slice<StoredVersion, String> artifacts(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    return new Slice<>(List.of(), null);
  }

  @Override
  public boolean purge(RecordKey key, Duration timeout) {
    Slice<StoredVersion, Long> receipts = store.versions(key, 1, Long.MAX_VALUE, 25, timeout);
    return store.delete(List.copyOf(receipts.items()), timeout).isEmpty()
        && receipts.resume() == null;
  }

  private boolean change(RecordKey key, Function<Summary, Optional<Summary>> change) {
    synchronized (store) {
      Head head = store.heads.getOrDefault(key, Head.NONE);
      Optional<Summary> next = change.apply(new Summary(head.state()));
      next.ifPresent(summary -> store.heads.put(key, head.withState(summary.state())));
      return next.isPresent();
    }
  }
}
