package dev.headway.dynamodb;

import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A conversation's own attributes on its {@code METADATA} item, which other code may have made and
 * may write at any moment. Nothing else of the item is read or touched.
 */
record SummaryItems(TableLayout layout, Keys keys) {
  /**
   * A condition cannot say "the later of the two", so one write assumes the stored activity. If
   * that was wrong, one more is built on what the item holds.
   */
  static final int ACTIVITY_WRITES = 2;

  /** Each part of a summary that commits store, with its attribute. */
  private static final List<Map.Entry<String, String>> STORED =
      List.of(
          Map.entry(Summary.OWNER, Attribute.OWNER),
          Map.entry(Summary.TITLE, Attribute.TITLE),
          Map.entry(Summary.STATUS, Attribute.STATUS),
          Map.entry(Summary.MESSAGES, Attribute.MESSAGES),
          Map.entry(Summary.PREVIEW, Attribute.PREVIEW),
          Map.entry(Summary.ATTRIBUTES, Attribute.ATTRIBUTES),
          Map.entry(Summary.SHARD, Attribute.SHARD));

  /** The attributes that the indexes of conversations must project. */
  static final List<String> PROJECTED =
      Stream.concat(
              STORED.stream()
                  .map(Map.Entry::getValue)
                  .filter(name -> !name.equals(Attribute.SHARD)),
              Stream.of(Attribute.LAST_ACTIVITY))
          .toList();

  private static final int TIMESTAMP_LENGTH = 24;

  Summary read(RecordKey key, Map<String, AttributeValue> item) {
    Attributes stored =
        Values.fromItem(item, name -> !PROJECTED.contains(name) && !name.equals(Attribute.SHARD));
    Map<String, Value> parts = new HashMap<>();
    for (Map.Entry<String, String> part : STORED) {
      Value value = stored.get(part.getValue());
      if (value != null) {
        parts.put(part.getKey(), value);
      }
    }
    Summary summary =
        new Summary(Attributes.of(parts))
            .with(Summary.LAST_ACTIVITY, stored.get(Attribute.LAST_ACTIVITY));
    if (summary.state().get(Summary.ATTRIBUTES) instanceof Attributes) {
      summary = summary.with(Summary.ATTRIBUTES, Scales.fromMap(item.get(Attribute.ATTRIBUTES)));
    }
    String list = Item.text(item, layout.indexPartitionKey(), "");
    String inboxes = keys.list("", Summary.Status.ACTIVE);
    if (summary.owner().isEmpty() && list.startsWith(inboxes)) {
      summary = summary.with(Summary.OWNER, new Value.Text(list.substring(inboxes.length())));
    }
    boolean inStep =
        isCanonical(summary)
            && keys.activity(key, summary.text(Summary.LAST_ACTIVITY))
                .equals(Item.text(item, layout.indexSortKey(), ""));
    return inStep ? summary : summary.with(Summary.OUT_OF_STEP, new Value.Bool(true));
  }

  /** Adds what a commit changes. Archive and delete work through the index's partition key. */
  void update(Expression update, Head base, Head next, boolean foreign) {
    Summary before = new Summary(base.state());
    Summary after = new Summary(next.state());
    for (Map.Entry<String, String> part : STORED) {
      String name = part.getKey();
      Value value = after.state().get(name);
      if (!Objects.equals(value, before.state().get(name))
          || (foreign && name.equals(Summary.OWNER))) {
        update.set(
            part.getValue(),
            value == null
                ? null
                : value instanceof Attributes map ? Scales.toMap(map) : Values.toSdk(value));
      }
    }
    if (next.newest() != null && (base.newest() == null || after.status() != before.status())) {
      update.set(
          layout.indexPartitionKey(),
          after.status() == Summary.Status.DELETED
              ? null
              : Item.text(keys.list(after.owner(), after.status())));
    }
  }

  /**
   * Adds what moves the activity forward to {@code time}, on condition that it does not move it
   * back.
   *
   * @param believed what the item is thought to hold
   * @param justRead whether that was read within this write, so that a later activity needs no
   *     proof
   */
  void advance(Expression update, RecordKey key, Summary believed, boolean justRead, Instant time) {
    boolean forward = believed.lastActivity().filter(time::isBefore).isEmpty();
    if (forward) {
      setActivity(update, key, time);
    } else if (justRead) {
      return;
    }
    if (believed.state().get(Summary.LAST_ACTIVITY) != null && !isCanonical(believed)) {
      // Text in another form does not compare by time.
      whenActivityIs(update, believed);
      return;
    }
    String stored = update.name(Attribute.LAST_ACTIVITY);
    String compares = "size(" + stored + ")=" + update.value(Item.number(TIMESTAMP_LENGTH));
    String ordered =
        stored
            + (forward ? "<=" : ">")
            + update.value(Item.text(Timestamps.millis(time)))
            + " AND "
            + compares;
    update.when(forward ? "(attribute_not_exists(" + stored + ") OR " + ordered + ")" : ordered);
  }

  Expression setActivity(Expression update, RecordKey key, Instant time) {
    String text = Timestamps.millis(time);
    return update
        .set(Attribute.LAST_ACTIVITY, Item.text(text))
        .set(layout.indexSortKey(), Item.text(keys.activity(key, text)));
  }

  static Expression whenActivityIs(Expression update, Summary seen) {
    Value stored = seen.state().get(Summary.LAST_ACTIVITY);
    return update.whenEqual(Attribute.LAST_ACTIVITY, stored == null ? null : Values.toSdk(stored));
  }

  private static boolean isCanonical(Summary summary) {
    String text = summary.text(Summary.LAST_ACTIVITY);
    return text.length() == TIMESTAMP_LENGTH
        && summary.lastActivity().map(Timestamps::millis).filter(text::equals).isPresent();
  }
}
