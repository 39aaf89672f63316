package dev.headway.inmemory;

import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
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
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link ConversationIndex} on the same records as its {@link MemoryVersionStore}. */
record MemoryConversations(MemoryTable table) implements ConversationIndex {

  @Override
  public boolean touch(
      RecordKey key, String owner, Instant time, Instant cutoff, Duration timeout) {
    return change(
        key,
        summary -> summary.isVisibleTo(owner) && !summary.isIdleSince(cutoff),
        summary -> summary.advancedTo(time));
  }

  @Override
  public boolean resetActivity(RecordKey key, Summary seen, Instant time, Duration timeout) {
    return change(
        key,
        summary -> summary.lastActivity().equals(seen.lastActivity()),
        summary -> summary.withActivity(time));
  }

  @Override
  public Slice<ListedConversation, Attributes> list(
      ConversationGroup group, @Nullable Attributes after, int limit, Duration timeout) {
    return table.list(group, after, limit);
  }

  @Override
  public Slice<StoredMessage, Long> messages(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    return Slices.numbered(table.reading(key).messages, first, last, limit);
  }

  @Override
  public Slice<StoredVersion, String> artifacts(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    List<StoredVersion> found =
        artifactKeys(key, after)
            .flatMap(artifact -> Stream.ofNullable(table.reading(artifact).head.newest()))
            .limit(limit + 1L)
            .toList();
    return Slices.take(found, limit, version -> version.key().name());
  }

  @Override
  public boolean purge(RecordKey key, Duration timeout) {
    table.reading(key).messages.clear();
    table.reading(key).versions.clear();
    table.reading(key).parts.clear();
    artifactKeys(key, null).forEach(table::remove);
    return true;
  }

  @Override
  public boolean checkpoint(StoredMessage message, Duration timeout) {
    RecordItems items = table.reading(message.key());
    synchronized (items) {
      StoredMessage stored = items.messages.get(message.number());
      return stored != null
          && message.continues(stored)
          && items.messages.replace(message.number(), stored, message);
    }
  }

  @Override
  public void putPart(ItemId.OfPart part, byte[] data, long expiresAt, Duration timeout) {
    table.writing(RecordKey.conversation(part.key().id())).parts.put(part, data.clone());
  }

  @Override
  public Optional<byte[]> part(ItemId.OfPart part, Duration timeout) {
    return Optional.ofNullable(
            table.reading(RecordKey.conversation(part.key().id())).parts.get(part))
        .map(byte[]::clone);
  }

  @Override
  public Optional<Upload> nextUpload(RecordKey key, String after, Duration timeout) {
    return table.reading(key).parts.keySet().stream()
        .map(ItemId.OfPart::upload)
        .filter(upload -> upload.id().compareTo(after) > 0)
        .min(Comparator.comparing(Upload::id));
  }

  private Stream<RecordKey> artifactKeys(RecordKey key, @Nullable String after) {
    return table.keys.tailSet(key.artifact(after == null ? "\0" : after), after == null).stream()
        .takeWhile(artifact -> artifact.id().equals(key.id()));
  }

  private boolean change(
      RecordKey key, Predicate<Summary> condition, UnaryOperator<Summary> change) {
    RecordItems items = table.reading(key);
    synchronized (items) {
      Summary summary = new Summary(items.head.state());
      if (!condition.test(summary)) {
        return false;
      }
      table.setHead(key, items, items.head.withState(change.apply(summary).state()));
      return true;
    }
  }
}
