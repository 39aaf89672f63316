package dev.headway.dynamodb;

import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.indexes.Key;
import dev.headway.internal.scalars.Utf8;
import dev.headway.port.Entry;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.Summary;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The one place that formats and parses keys. */
final class Keys {
  /** Every positive long fits, so that text order is number order. */
  private static final int DIGITS = 19;

  static final int MAX_SORT_KEY_BYTES = 1024;
  private static final String CURRENT = "CURRENT";

  /**
   * Follows a timeline's id in the partition key of its head. An earlier release takes that for a
   * timeline whose head has a later format, and so refuses an index query that it would answer
   * wrongly.
   */
  private static final String APART = "#hw_current";

  private static final String METADATA = "METADATA";
  static final String PART_PREFIX = "hw_part#";

  /** Above any text that follows a prefix. */
  private static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);

  /** Sort keys from {@code low} to {@code high}, both included. */
  record Range(String low, String high) {
    /** Every sort key. */
    static final Range ALL = new Range("\0", HIGHEST.repeat(2));

    /**
     * Returns the keys that start with a prefix of the layout. Users' text can follow it, so the
     * end is the longest key that could.
     */
    static Range startingWith(String prefix) {
      int room = (int) (MAX_SORT_KEY_BYTES - Utf8.length(prefix));
      return new Range(prefix, prefix + HIGHEST.repeat(room / 4));
    }
  }

  private final TableLayout layout;

  Keys(TableLayout layout) {
    this.layout = layout;
  }

  String partition(RecordKey key) {
    return switch (key.kind()) {
      case CONVERSATION, ARTIFACT -> layout.get(TableLayout.Part.CONVERSATION_PREFIX) + key.id();
      case RECORD, TIMELINE -> key.type() + '#' + key.id();
    };
  }

  Map<String, AttributeValue> head(RecordKey key) {
    return switch (key.kind()) {
      case RECORD, ARTIFACT -> key(key, versionPrefix(key) + "0");
      case TIMELINE -> key(partition(key) + APART, CURRENT);
      case CONVERSATION -> key(key, METADATA);
    };
  }

  /** Returns whether a timeline's {@link #oldHead} is where another has its head now. */
  static boolean isOthersHead(RecordKey timeline) {
    return timeline.id().endsWith(APART);
  }

  /** Returns where format 1 has a timeline's head. */
  Map<String, AttributeValue> oldHead(RecordKey timeline) {
    return key(timeline, CURRENT);
  }

  /**
   * Returns whose head an item is, by its key alone; empty for an artifact's and any other item.
   */
  Optional<RecordKey> headOf(Map<String, AttributeValue> item) {
    String partition = Item.text(item, layout.partitionKey());
    if (sort(item).equals(CURRENT)) {
      return inPartition(
          RecordKey.Kind.TIMELINE,
          partition.endsWith(APART)
              ? partition.substring(0, partition.length() - APART.length())
              : partition);
    }
    return inPartition(
            sort(item).equals(METADATA) ? RecordKey.Kind.CONVERSATION : RecordKey.Kind.RECORD,
            partition)
        .filter(key -> head(key).equals(of(item)));
  }

  /** Returns whether an item of a record's or a conversation's partition is its head. */
  boolean isHead(RecordKey key, Map<String, AttributeValue> item) {
    return sort(item).equals(headSort(key.kind()));
  }

  /**
   * Throws if an item is a record's head under another prefix than the layout's, where the record
   * would seem not to exist.
   */
  void checkPrefix(RecordKey key, Map<String, AttributeValue> item) {
    if (key.kind() == RecordKey.Kind.RECORD
        && Item.isKind(item, HeadItems.KIND)
        && sort(item).endsWith("0")
        && !isHead(key, item)) {
      throw new LayoutMismatchException(
          key
              + ": its head has the sort key "
              + sort(item)
              + ", not "
              + headSort(key.kind())
              + "; give its prefix to TableLayout.withVersionPrefix",
          null);
    }
  }

  /** Returns the sort key of a record's or a conversation's head. */
  String headSort(RecordKey.Kind kind) {
    return kind == RecordKey.Kind.CONVERSATION
        ? METADATA
        : layout.get(TableLayout.Part.VERSION_PREFIX) + "0";
  }

  /** Returns what the partition keys of a type start with. */
  String partitionPrefix(RecordKey.Kind kind, String type) {
    return kind == RecordKey.Kind.CONVERSATION
        ? layout.get(TableLayout.Part.CONVERSATION_PREFIX)
        : type + '#';
  }

  /**
   * Returns the key of that kind and type in whose partition an item lies; empty if there is none.
   */
  Optional<RecordKey> owner(RecordKey.Kind kind, String type, Map<String, AttributeValue> item) {
    String partition = Item.text(item, layout.partitionKey());
    return partition.startsWith(partitionPrefix(kind, type))
        ? inPartition(kind, partition)
        : Optional.empty();
  }

  /** Returns the key of that kind which has that partition key; empty if none can. */
  private Optional<RecordKey> inPartition(RecordKey.Kind kind, String partition) {
    String conversations = layout.get(TableLayout.Part.CONVERSATION_PREFIX);
    int separator = partition.indexOf('#');
    try {
      if (kind == RecordKey.Kind.CONVERSATION) {
        return Optional.of(partition)
            .filter(any -> partition.startsWith(conversations))
            .map(any -> RecordKey.conversation(partition.substring(conversations.length())));
      }
      return Optional.of(
          new RecordKey(
              kind,
              partition.substring(0, Math.max(0, separator)),
              partition.substring(separator + 1),
              ""));
    } catch (InvalidInputException otherCodesKey) {
      return Optional.empty();
    }
  }

  /** Returns the sort keys of a record's versions, or of a conversation's receipts. */
  Range versions(RecordKey key) {
    return new Range(versionPrefix(key) + "0", versionPrefix(key) + ":");
  }

  Map<String, AttributeValue> version(RecordKey key, long number) {
    return key(key, versionSort(key, number));
  }

  String versionSort(RecordKey key, long number) {
    return versionPrefix(key) + (layout.unpadded() ? Long.toString(number) : padded(number));
  }

  /** Returns the number of a version's item; empty for any other. */
  OptionalLong versionNumber(RecordKey key, Map<String, AttributeValue> item) {
    return number(item, versionPrefix(key), number -> versionSort(key, number));
  }

  Map<String, AttributeValue> marker(RecordKey key, String requestId) {
    return key(key, markerPrefix(key) + requestId);
  }

  String markerPrefix(RecordKey key) {
    return scope(key) + layout.get(TableLayout.Part.REQUEST_PREFIX);
  }

  Map<String, AttributeValue> entry(Entry entry) {
    return item(entry.id());
  }

  Map<String, AttributeValue> item(ItemId id) {
    if (id instanceof ItemId.OfVersion version) {
      return version(id.key(), version.number());
    }
    if (id instanceof ItemId.OfMessage message) {
      return key(id.key(), messageSort(message.number()));
    }
    if (id instanceof ItemId.OfPart part) {
      return key(
          id.key(),
          PART_PREFIX + part.upload().id() + (part.index() < 10 ? "#0" : "#") + part.index());
    }
    return id instanceof ItemId.OfMarker marker
        ? marker(id.key(), marker.requestId())
        : key(id.key(), layout.reportKeys().sort(((ItemId.OfReport) id).place()));
  }

  String messageSort(long number) {
    return messagePrefix() + padded(number);
  }

  OptionalLong messageNumber(Map<String, AttributeValue> item) {
    return number(item, messagePrefix(), this::messageSort);
  }

  String messagePrefix() {
    return layout.get(TableLayout.Part.MESSAGE_PREFIX);
  }

  /** Returns the parts of the uploads after that id. */
  Range parts(String after) {
    // A dollar follows the separator, and no id holds one.
    return new Range(PART_PREFIX + after + '$', Range.startingWith(PART_PREFIX).high);
  }

  /** Returns the items of the artifacts that are named after {@code after}, or of all. */
  Range artifacts(@Nullable String after) {
    Range all = Range.startingWith(layout.get(TableLayout.Part.ARTIFACT_PREFIX));
    return after == null ? all : new Range(all.low + Key.of(after).upperBound(), all.high);
  }

  /** Returns the artifact that an item of the library belongs to; empty for other code's. */
  Optional<RecordKey> artifactOf(RecordKey conversation, Map<String, AttributeValue> item) {
    int start = layout.get(TableLayout.Part.ARTIFACT_PREFIX).length();
    return item.containsKey(Attribute.KIND) && sort(item).indexOf('#', start) > start
        ? Optional.of(
            conversation.artifact(
                Key.unescape(sort(item).substring(start, sort(item).indexOf('#', start)))))
        : Optional.empty();
  }

  /** Returns the activity index's partition key for one of an owner's lists. */
  String list(String owner, Summary.Status status) {
    return (status == Summary.Status.ACTIVE ? "" : status + "#")
        + layout.get(TableLayout.Part.OWNER_PREFIX)
        + owner;
  }

  /** Returns the activity index's sort key. */
  String activity(RecordKey key, String lastActivity) {
    return "LASTUPDATE#" + lastActivity + '#' + partition(key);
  }

  /** Returns an item's key alone. */
  Map<String, AttributeValue> of(Map<String, AttributeValue> item) {
    return key(Item.text(item, layout.partitionKey()), sort(item));
  }

  String sort(Map<String, AttributeValue> item) {
    return Item.text(item, layout.sortKey());
  }

  Map<String, AttributeValue> key(RecordKey key, String sort) {
    return key(partition(key), sort);
  }

  private Map<String, AttributeValue> key(String partition, String sort) {
    return Map.of(layout.partitionKey(), Item.text(partition), layout.sortKey(), Item.text(sort));
  }

  private String versionPrefix(RecordKey key) {
    return scope(key)
        + (key.kind() == RecordKey.Kind.CONVERSATION
            ? "RECEIPT#"
            : layout.get(TableLayout.Part.VERSION_PREFIX));
  }

  /** An artifact's name is escaped, so that no name looks like another's version. */
  private String scope(RecordKey key) {
    return key.kind() == RecordKey.Kind.ARTIFACT
        ? layout.get(TableLayout.Part.ARTIFACT_PREFIX) + Key.of(key.name()) + '#'
        : "";
  }

  private OptionalLong number(
      Map<String, AttributeValue> item, String prefix, LongFunction<String> format) {
    String sort = sort(item);
    try {
      long number = Long.parseLong(sort, prefix.length(), sort.length(), 10);
      return number > 0 && sort.equals(format.apply(number))
          ? OptionalLong.of(number)
          : OptionalLong.empty();
    } catch (NumberFormatException otherCodesItem) {
      return OptionalLong.empty();
    }
  }

  private static String padded(long number) {
    String digits = Long.toString(number);
    return "0".repeat(DIGITS - digits.length()) + digits;
  }
}
