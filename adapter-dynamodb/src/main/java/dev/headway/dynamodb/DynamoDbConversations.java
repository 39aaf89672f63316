package dev.headway.dynamodb;

import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.IndexRange;
import dev.headway.port.ItemId;
import dev.headway.port.ListedConversation;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.port.TimeBudget;
import dev.headway.port.Upload;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** {@link ConversationIndex} on a table. */
record DynamoDbConversations(Table table, Queries queries) implements ConversationIndex {

  @Override
  public boolean touch(
      RecordKey key, String owner, Instant time, Instant cutoff, Duration timeout) {
    TimeBudget budget = new TimeBudget(timeout);
    // It is first taken to have an earlier activity in the library's form.
    Summary believed = new Summary(Attributes.EMPTY).withActivity(Timestamps.MIN);
    for (int write = 0; write < SummaryItems.ACTIVITY_WRITES; write++) {
      Expression update = new Expression();
      String lists =
          Stream.of(Summary.Status.ACTIVE, Summary.Status.ARCHIVED)
              .map(status -> update.value(Item.text(table.keys.list(owner, status))))
              .collect(Collectors.joining(","));
      update.when(update.name(table.layout.indexPartitionKey()) + " IN (" + lists + ")");
      table.summaries.advance(update, key, believed, true, time);
      SummaryItems.whenActiveSince(update, believed, cutoff);
      Map<String, AttributeValue> old = send(key, update, budget).orElse(null);
      if (old == null) {
        return true;
      }
      believed =
          new Summary(
              (old.isEmpty() ? table.head(key, budget) : table.heads.read(key, old)).state());
      boolean visible = believed.isVisibleTo(owner) && !believed.isIdleSince(cutoff);
      if (!visible || believed.lastActivity().filter(time::isBefore).isPresent()) {
        return visible;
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
    return send(key, table.summaries.setActivity(update, key, time), new TimeBudget(timeout))
        .isEmpty();
  }

  @Override
  public Slice<ListedConversation, Attributes> list(
      ConversationGroup group, @Nullable Attributes after, int limit, Duration timeout) {
    return list(range(group, Keys.Range.ALL), after, limit, new TimeBudget(timeout));
  }

  @Override
  public List<ListedConversation> inShard(RecordKey key, Summary seen, Duration timeout) {
    String place = table.keys.activity(key, seen.text(Summary.LAST_ACTIVITY));
    ConversationGroup shard = new ConversationGroup.OfShard(seen.text(Summary.SHARD));
    return list(range(shard, new Keys.Range(place, place)), null, 1, new TimeBudget(timeout))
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
        new TimeBudget(timeout));
  }

  /**
   * An artifact's versions follow its head, so this reads one item and resumes at the next name.
   */
  @Override
  public Slice<StoredVersion, String> artifacts(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    TimeBudget budget = new TimeBudget(timeout);
    List<Map.Entry<RecordKey, Map<String, AttributeValue>>> first =
        queries
            .wanted(
                key,
                table.keys.artifacts(after),
                false,
                1,
                item -> table.keys.artifactOf(key, item).map(artifact -> Map.entry(artifact, item)),
                found -> true,
                budget)
            .items();
    if (first.isEmpty()) {
      return new Slice<>(List.of(), null);
    }
    RecordKey artifact = first.get(0).getKey();
    Map<String, AttributeValue> item = first.get(0).getValue();
    Head head =
        Item.isKind(item, HeadItems.KIND)
            ? table.heads.read(artifact, item)
            : table.head(artifact, budget);
    return new Slice<>(Stream.ofNullable(head.newest()).toList(), artifact.name());
  }

  @Override
  public boolean checkpoint(StoredMessage message, Duration timeout) {
    return new MessagePuts(table).checkpoint(message, new TimeBudget(timeout));
  }

  @Override
  public void putPart(ItemId.OfPart part, byte[] data, long expiresAt, Duration timeout) {
    new PartItems(table, queries).put(part, data, expiresAt, new TimeBudget(timeout));
  }

  @Override
  public Optional<byte[]> part(ItemId.OfPart part, Duration timeout) {
    return new PartItems(table, queries).get(part, new TimeBudget(timeout));
  }

  @Override
  public Optional<Upload> nextUpload(RecordKey key, String after, Duration timeout) {
    return new PartItems(table, queries).next(key, after, new TimeBudget(timeout));
  }

  @Override
  public boolean purge(RecordKey key, Duration timeout) {
    TimeBudget budget = new TimeBudget(timeout);
    Keys.Range markers = Keys.Range.startingWith(table.keys.markerPrefix(key));
    return Stream.of(
                Keys.Range.startingWith(table.keys.messagePrefix()),
                table.keys.artifacts(null),
                table.keys.parts(""),
                table.keys.versions(key))
            .noneMatch(range -> deletesSome(key, range, item -> true, budget))
        // What was written under other prefixes than this layout's must not outlast an erase.
        && Stream.of(
                new Keys.Range(Keys.Range.ALL.low(), markers.low()),
                new Keys.Range(markers.high(), Keys.Range.ALL.high()))
            .noneMatch(
                range ->
                    deletesSome(
                        key,
                        range,
                        item ->
                            item.containsKey(Attribute.KIND)
                                && !Item.isKind(item, EntryItems.REQUEST)
                                && !table.keys.isHead(key, item),
                        budget));
  }

  /** Deletes one batch of the wanted items in a range, and returns whether there were any. */
  private boolean deletesSome(
      RecordKey key,
      Keys.Range range,
      Predicate<Map<String, AttributeValue>> wanted,
      TimeBudget budget) {
    List<Map<String, AttributeValue>> batch =
        queries
            .wanted(
                key,
                range,
                false,
                Table.WRITE_BATCH,
                item -> Optional.of(item).filter(wanted).map(table.keys::of),
                found -> true,
                budget)
            .items();
    if (!batch.isEmpty()
        && table.delete(key, batch, found -> found, budget).size() == batch.size()) {
      throw new StoreUnavailableException("a batch was left unprocessed", null);
    }
    return !batch.isEmpty();
  }

  private IndexRange range(ConversationGroup group, Keys.Range sort) {
    return group instanceof ConversationGroup.OfOwner owned
        ? new IndexRange(
            table.layout.activityIndex(),
            table.keys.list(owned.owner(), owned.status()),
            sort.low(),
            sort.high(),
            true)
        : new IndexRange(
            table.layout.adminIndex(),
            ((ConversationGroup.OfShard) group).shard(),
            sort.low(),
            sort.high(),
            true);
  }

  private Slice<ListedConversation, Attributes> list(
      IndexRange range, @Nullable Attributes after, int limit, TimeBudget budget) {
    Slice<ListedConversation, Attributes> slice =
        queries.index(
            range,
            after,
            limit,
            (key, sort, position, item) ->
                new ListedConversation(key, sort, position, table.summaries.read(key, item)),
            budget);
    return new Slice<>(
        slice.items().stream()
            .filter(hit -> hit.key().kind() == RecordKey.Kind.CONVERSATION)
            .toList(),
        slice.resume());
  }

  private Optional<Map<String, AttributeValue>> send(
      RecordKey key, Expression update, TimeBudget budget) {
    return table.conditionally(
        key, () -> table.client.updateItem(table.update(key, update, budget).build()));
  }
}
