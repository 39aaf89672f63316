package dev.headway.dynamodb;

import dev.headway.port.ConversationIndex;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.IndexRef;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** {@link ConversationIndex} on a table. */
record DynamoDbConversations(Table table, Queries queries) implements ConversationIndex {
  /**
   * An artifact's versions follow its head, so a list reads a few items and then jumps to the next
   * name.
   */
  private static final int ARTIFACT_STRIDE = 16;

  @Override
  public boolean touch(RecordKey key, String owner, Instant time, Duration timeout) {
    Summary believed = new Summary(Attributes.EMPTY);
    for (int attempt = 0; attempt < CommitSender.ACTIVITY_ATTEMPTS; attempt++) {
      Expression update = new Expression();
      String lists =
          Stream.of(Summary.Status.ACTIVE, Summary.Status.ARCHIVED)
              .map(status -> update.value(Item.text(table.keys.list(owner, status))))
              .collect(Collectors.joining(","));
      update.when(update.name(table.layout.indexPartitionKey()) + " IN (" + lists + ")");
      table.summaries.advance(update, key, believed, true, time);
      Map<String, AttributeValue> old = send(key, update, timeout).orElse(null);
      if (old == null) {
        return true;
      }
      believed =
          new Summary(
              (old.isEmpty() ? table.head(key, timeout) : table.heads.read(key, old)).state());
      if (!believed.isVisibleTo(owner)
          || believed.lastActivity().filter(time::isBefore).isPresent()) {
        return believed.isVisibleTo(owner);
      }
    }
    throw new StoreUnavailableException(
        "other code keeps changing the activity or the index keys", null);
  }

  @Override
  public boolean resetActivity(RecordKey key, Summary seen, Instant time, Duration timeout) {
    Expression update =
        SummaryItems.whenActivityIs(
            new Expression().whenPresent(table.layout.partitionKey()), seen);
    return send(key, table.summaries.setActivity(update, key, time), timeout).isEmpty();
  }

  @Override
  public Slice<IndexHit, Attributes> list(
      String owner,
      Summary.Status status,
      @Nullable Attributes after,
      int limit,
      Duration timeout) {
    return list(
        table.layout.activityIndex(), table.keys.list(owner, status), after, limit, timeout);
  }

  @Override
  public Slice<IndexHit, Attributes> listShard(
      String shard, @Nullable Attributes after, int limit, Duration timeout) {
    return list(table.layout.adminIndex(), shard, after, limit, timeout);
  }

  @Override
  public List<IndexHit> inShard(RecordKey key, Summary seen, Duration timeout) {

    String place = table.keys.activity(key, seen.text(Summary.LAST_ACTIVITY));
    return list(
            new IndexRange(table.layout.adminIndex(), seen.text(Summary.SHARD), place, place, true),
            null,
            1,
            timeout)
        .items();
  }

  @Override
  public Slice<StoredMessage, Long> messages(
      RecordKey key, long first, long last, int limit, Duration timeout) {
    return queries.numbered(
        key,
        first,
        last,
        limit,
        table.keys::messageSort,
        item -> table.entries.message(key, item),
        StoredMessage::number,
        timeout);
  }

  @Override
  public Slice<StoredVersion, String> artifacts(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    return queries.wanted(
        key,
        table.keys.artifacts(after),
        false,
        Math.min(limit, ARTIFACT_STRIDE),
        item ->
            table
                .keys
                .artifactOf(key, item)
                .flatMap(artifact -> table.heads.read(artifact, item).live()),
        version -> version.key().name(),
        timeout);
  }

  @Override
  public boolean purge(RecordKey key, Duration timeout) {
    for (Keys.Range range :
        List.of(
            Keys.Range.startingWith(table.keys.messagePrefix()),
            table.keys.artifacts(null),
            table.keys.versions(key))) {
      List<Map<String, AttributeValue>> doomed =
          queries
              .wanted(
                  key,
                  range,
                  false,
                  VersionStore.WRITE_BATCH,
                  item -> Optional.of(table.keys.of(item)),
                  found -> true,
                  timeout)
              .items();
      if (!doomed.isEmpty()) {
        if (table.delete(key, doomed, found -> found, timeout).size() == doomed.size()) {
          throw new StoreUnavailableException("a batch was left unprocessed", null);
        }
        return false;
      }
    }
    return true;
  }

  private Slice<IndexHit, Attributes> list(
      IndexRef index, String partition, @Nullable Attributes after, int limit, Duration timeout) {
    return list(
        new IndexRange(index, partition, Keys.Range.ALL.low(), Keys.Range.ALL.high(), true),
        after,
        limit,
        timeout);
  }

  private Slice<IndexHit, Attributes> list(
      IndexRange range, @Nullable Attributes after, int limit, Duration timeout) {
    Slice<IndexHit, Attributes> slice =
        queries.index(
            range,
            after,
            limit,
            (key, item) ->
                new StoredVersion(
                    key, 0, Instant.EPOCH, "", table.summaries.read(key, item).state()),
            timeout);
    return new Slice<>(
        slice.items().stream()
            .filter(hit -> hit.key().kind() == RecordKey.Kind.CONVERSATION)
            .toList(),
        slice.resume());
  }

  private Optional<Map<String, AttributeValue>> send(
      RecordKey key, Expression update, Duration timeout) {
    return table.conditionally(
        key, () -> table.client.updateItem(table.update(key, update, timeout).build()));
  }
}
