package dev.headway.examples.adapter;

import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.ItemId;
import dev.headway.port.ListedConversation;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.port.Upload;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * {@link ConversationIndex} on the same heads. Without transactions, there are no edits or
 * artifacts.
 */
record TreeConversations(TreeVersions store) implements ConversationIndex {
  @Override
  public boolean touch(
      RecordKey key, String owner, Instant time, Instant cutoff, Duration timeout) {
    return change(
        key,
        summary ->
            Optional.of(summary.advancedTo(time))
                .filter(any -> summary.isVisibleTo(owner) && !summary.isIdleSince(cutoff)));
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
  public Slice<StoredMessage, Long> messages(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    synchronized (store) {
      return Items.slice(store.messages(key), first, last, null, limit)
          .map(message -> message, reached -> reached + (first > last ? -1 : 1));
    }
  }

  @Override
  public boolean checkpoint(StoredMessage message, Duration timeout) {
    synchronized (store) {
      StoredMessage stored = store.messages(message.key()).get(message.number());
      return stored != null
          && message.continues(stored)
          && store.messages(message.key()).replace(message.number(), stored, message);
    }
  }

  @Override
  public void putPart(ItemId.OfPart part, byte[] data, long expiresAt, Duration timeout) {
    store.parts.put(part, data);
  }

  @Override
  public Optional<byte[]> part(ItemId.OfPart part, Duration timeout) {
    return Optional.ofNullable(store.parts.get(part));
  }

  @Override
  public Optional<Upload> nextUpload(RecordKey key, String after, Duration timeout) {
    return store.parts.keySet().stream()
        .map(ItemId.OfPart::upload)
        .filter(upload -> upload.key().id().equals(key.id()) && upload.id().compareTo(after) > 0)
        .min(Comparator.comparing(Upload::id));
  }

  @Override
  public boolean purge(RecordKey key, Duration timeout) {
    synchronized (store) {
      store.messages(key).clear();
      store.parts.keySet().removeIf(part -> part.key().id().equals(key.id()));
      store.entries(key).byKey.values().removeIf(StoredVersion.class::isInstance);
      return true;
    }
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
