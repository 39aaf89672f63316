package dev.headway.examples.adapter;

import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.ListedConversation;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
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
  public Slice<ListedConversation, Attributes> list(
      ConversationGroup group, @Nullable Attributes after, int limit, Duration timeout) {
    Items<ListedConversation> rows = new Items<>();
    synchronized (store) {
      store.heads.forEach(
          (key, head) -> {
            Summary summary = new Summary(head.state());
            if (key.kind() == RecordKey.Kind.CONVERSATION && group.contains(summary)) {
              String sort = summary.text(Summary.LAST_ACTIVITY) + key.id();
              rows.byKey.put(
                  sort, new ListedConversation(key, sort, Items.position(sort), summary));
            }
          });
    }
    return rows.slice(TreeVersions.HIGHEST, "", after, limit);
  }

  @Override
  public boolean purge(RecordKey key, Duration timeout) {
    Slice<StoredVersion, Long> receipts = store.versions(key, 1, Long.MAX_VALUE, 25, timeout);
    return store
            .delete(receipts.items().stream().map(StoredVersion::id).toList(), timeout)
            .isEmpty()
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
