package dev.headway.dynamodb;

import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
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

  /** The parts of a summary that lists show, each with its attribute. */
  private static final List<Map.Entry<String, String>> LISTED =
      List.of(
          Map.entry(Summary.OWNER, Attribute.OWNER),
          Map.entry(Summary.TITLE, Attribute.TITLE),
          Map.entry(Summary.STATUS, Attribute.STATUS),
          Map.entry(Summary.MESSAGES, Attribute.MESSAGES),
          Map.entry(Summary.PREVIEW, Attribute.PREVIEW),
          Map.entry(Summary.ATTRIBUTES, Attribute.ATTRIBUTES));

  /** The parts that a reader of format 1 would be wrong to pass over. */
  private static final List<Map.Entry<String, String>> OF_FORMAT_2 =
      List.of(
          Map.entry(Summary.FIRST_EXPIRY, Attribute.FIRST_EXPIRY),
          Map.entry(Summary.LAST_EXPIRY, Attribute.LAST_EXPIRY),
          Map.entry(Summary.DROPPED, Attribute.DROPPED),
          Map.entry(Summary.UPLOAD_FENCES, Attribute.UPLOAD_FENCES));

  /** All the parts that commits store. */
  private static final List<Map.Entry<String, String>> STORED =
      Stream.of(
              LISTED,
              OF_FORMAT_2,
              List.of(
                  Map.entry(Summary.SHARD, Attribute.SHARD),
                  Map.entry(Summary.CHANGES, Attribute.CHANGES),
                  Map.entry(Summary.ARTIFACTS, Attribute.ARTIFACTS)))
          .flatMap(List::stream)
          .toList();

  /** The attributes that the indexes of conversations must project. */
  static final List<String> PROJECTED =
      Stream.concat(LISTED.stream().map(Map.Entry::getValue), Stream.of(Attribute.LAST_ACTIVITY))
          .toList();

  private static final int TIMESTAMP_LENGTH = 24;

  Summary read(RecordKey key, Map<String, AttributeValue> item) {
    Attributes.Builder parts = Attributes.builder(STORED.size());
    for (Map.Entry<String, String> part : STORED) {
      AttributeValue value = item.get(part.getValue());
      if (value != null) {
        parts.put(part.getKey(), Values.fromSdk(value));
      }
    }
    AttributeValue activity = item.get(Attribute.LAST_ACTIVITY);
    Summary summary =
        new Summary(parts.build())
            .with(Summary.LAST_ACTIVITY, activity == null ? null : Values.fromSdk(activity));
    if (summary.state().get(Summary.ATTRIBUTES) instanceof Attributes) {
      summary = summary.with(Summary.ATTRIBUTES, Scales.fromMap(item.get(Attribute.ATTRIBUTES)));
    }
    String list = Item.text(item, layout.indexPartitionKey(), "");
    String inboxes = keys.list("", Summary.Status.ACTIVE);
    if (summary.owner().isEmpty() && list.startsWith(inboxes)) {
      summary = summary.with(Summary.OWNER, new Value.Text(list.substring(inboxes.length())));
    }
    if (list.equals(keys.list(summary.owner(), Summary.Status.DELETED))) {
      summary = summary.with(Summary.UNERASED, new Value.Bool(true));
    }
    boolean inStep =
        isCanonical(summary)
            && keys.activity(key, summary.text(Summary.LAST_ACTIVITY))
                .equals(Item.text(item, layout.indexSortKey(), ""));
    return inStep ? summary : summary.with(Summary.OUT_OF_STEP, new Value.Bool(true));
  }

  /** Returns the lowest format that reads a conversation's head rightly. */
  static int format(Head head) {
    return head.carriedMessages().isEmpty()
            && OF_FORMAT_2.stream().allMatch(part -> head.state().get(part.getKey()) == null)
        ? 1
        : 2;
  }

  /** Adds what a commit changes. Archive and delete work through the index's partition key. */
  void update(Expression update, RecordKey key, Head base, Head next, boolean foreign) {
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
    if (next.newest() != null
        && (base.newest() == null
            || after.status() != before.status()
            || after.isListed() != before.isListed())) {
      update.set(
          layout.indexPartitionKey(),
          after.isListed() ? Item.text(keys.list(after.owner(), after.status())) : null);
      if (after.status() == Summary.Status.DELETED
          && after.isListed()
          && (!base.exists() || after.state().get(Summary.OUT_OF_STEP) != null)) {
        // Without a sort key it would be in no list.
        update.set(layout.indexSortKey(), Item.text(keys.activity(key, "")));
      }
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
    boolean absent = believed.state().get(Summary.LAST_ACTIVITY) == null;
    update.when(absent ? "(attribute_not_exists(" + stored + ") OR " + ordered + ")" : ordered);
  }

  Expression setActivity(Expression update, RecordKey key, Instant time) {
    String text = Timestamps.millis(time);
    return update
        .set(Attribute.LAST_ACTIVITY, Item.text(text))
        .set(layout.indexSortKey(), Item.text(keys.activity(key, text)));
  }

  /**
   * Requires the activity not to lie before that time. Text in another form than the library's is
   * compared by {@link #advance}.
   */
  static void whenActiveSince(Expression update, Summary believed, Instant cutoff) {
    if (cutoff.isAfter(Timestamps.MIN)
        && (believed.state().get(Summary.LAST_ACTIVITY) == null || isCanonical(believed))) {
      String stored = update.name(Attribute.LAST_ACTIVITY);
      update.when(
          "(attribute_not_exists("
              + stored
              + ") OR "
              + stored
              + ">="
              + update.value(Item.text(Timestamps.millis(cutoff)))
              + ")");
    }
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
