package dev.headway.dynamodb;

import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Names;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.IndexRef;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The attribute names and key prefixes of a table. Immutable: each {@code with} method returns a
 * copy. Everything that uses a table must use the same layout.
 */
public final class TableLayout {
  private static final int MAX_NAME_BYTES = 255;
  private static final int MAX_PREFIX_BYTES = 64;

  enum Part {
    PARTITION_KEY("PK"),
    SORT_KEY("SK"),
    TTL("hw_ttl"),
    INDEX("GSI1"),
    INDEX_PARTITION_KEY("GSI1PK"),
    INDEX_SORT_KEY("GSI1SK"),
    VERSION_PREFIX("v"),
    REQUEST_PREFIX("REQUEST#"),
    CONVERSATION_PREFIX("CONVERSATION#"),
    OWNER_PREFIX("USER#"),
    MESSAGE_PREFIX("MESSAGE#"),
    ARTIFACT_PREFIX("ARTIFACT#"),
    REPORT_KEY("1970-01-01T00:00:00.000000000Z"),
    REPORT_OFFSET("none"),
    REPORT_CHECK("on"),
    PADDING("zeros");

    private final String byDefault;

    Part(String byDefault) {
      this.byDefault = byDefault;
    }
  }

  private static final TableLayout DEFAULTS = new TableLayout(new EnumMap<>(Part.class));

  private final Map<Part, String> parts;
  private final ReportKeys reportKeys;
  private final Set<String> reserved = new HashSet<>(Set.of(Attribute.LATEST));

  private TableLayout(Map<Part, String> parts) {
    this.parts = parts;
    String offset = get(Part.REPORT_OFFSET);
    this.reportKeys =
        ReportKeys.like(
            get(Part.REPORT_KEY),
            offset.equals(Part.REPORT_OFFSET.byDefault) ? null : ZoneOffset.of(offset));
    for (String name :
        List.of(partitionKey(), sortKey(), ttl(), indexPartitionKey(), indexSortKey())) {
      if (!reserved.add(name)) {
        throw new InvalidInputException(
            "TableLayout: the attribute " + name + " has two jobs", null);
      }
    }
    List<String> prefixes =
        Stream.concat(
                Stream.of("METADATA", "CURRENT", "RECEIPT#", Keys.PART_PREFIX),
                Stream.of(
                        Part.VERSION_PREFIX,
                        Part.REQUEST_PREFIX,
                        Part.MESSAGE_PREFIX,
                        Part.ARTIFACT_PREFIX)
                    .map(this::get))
            .toList();
    for (String prefix : prefixes) {
      if (prefixes.stream().filter(other -> other.startsWith(prefix)).count() > 1) {
        throw new InvalidInputException(
            "TableLayout: the sort keys that start with " + prefix + " are of two kinds", null);
      }
    }
  }

  /** Returns the layout that {@code docs/format.md} shows. */
  public static TableLayout defaults() {
    return DEFAULTS;
  }

  /** Names the table's key attributes, both strings. The defaults are {@code PK} and {@code SK}. */
  public TableLayout withKeys(String partitionKey, String sortKey) {
    return with(Map.of(Part.PARTITION_KEY, partitionKey, Part.SORT_KEY, sortKey), MAX_NAME_BYTES);
  }

  /**
   * Names the activity index and its keys: by default {@code GSI1}, {@code GSI1PK}, {@code GSI1SK}.
   */
  public TableLayout withIndex(String name, String partitionKey, String sortKey) {
    return with(
        Map.of(
            Part.INDEX, name, Part.INDEX_PARTITION_KEY, partitionKey, Part.INDEX_SORT_KEY, sortKey),
        MAX_NAME_BYTES);
  }

  /** Names the table's TTL attribute, which is never state. The default is {@code hw_ttl}. */
  public TableLayout withTtlAttribute(String name) {
    return with(Map.of(Part.TTL, name), MAX_NAME_BYTES);
  }

  /** Sets what the sort keys of a head and its versions start with. The default is {@code v}. */
  public TableLayout withVersionPrefix(String prefix) {
    return with(Map.of(Part.VERSION_PREFIX, prefix), MAX_PREFIX_BYTES);
  }

  /** Sets what a request marker's sort key starts with. The default is {@code REQUEST#}. */
  public TableLayout withRequestPrefix(String prefix) {
    return with(Map.of(Part.REQUEST_PREFIX, prefix), MAX_PREFIX_BYTES);
  }

  /**
   * Sets what a conversation's partition key and its owner's list start with: {@code
   * CONVERSATION#}, {@code USER#}.
   */
  public TableLayout withConversationPrefixes(String conversation, String owner) {
    return with(
        Map.of(Part.CONVERSATION_PREFIX, conversation, Part.OWNER_PREFIX, owner), MAX_PREFIX_BYTES);
  }

  /** Sets what the sort keys in a conversation start with: {@code MESSAGE#}, {@code ARTIFACT#}. */
  public TableLayout withContentPrefixes(String message, String artifact) {
    return with(
        Map.of(Part.MESSAGE_PREFIX, message, Part.ARTIFACT_PREFIX, artifact), MAX_PREFIX_BYTES);
  }

  /**
   * Reads and continues records that have {@code v0} with {@code Latest}, and {@code v1} to {@code
   * v12} without padding, in place. Other code can go on reading them; in transaction mode, writing
   * them too.
   */
  public TableLayout withUnpaddedVersions() {
    return with(Map.of(Part.PADDING, "none"), MAX_PREFIX_BYTES);
  }

  /**
   * Sets the digits of a report's sort key, for timelines that other code began: seconds,
   * milliseconds, microseconds, or the default of nanoseconds. A report at a finer time is refused.
   */
  public TableLayout withTimePrecision(ChronoUnit precision) {
    return withReportKeysLike(Timestamps.format(Instant.EPOCH, precision));
  }

  /**
   * Reads and continues timelines whose sort keys have the form of this one: any prefix, and then a
   * time of fixed width. That is ISO-8601 with its zone, or a count of seconds, milliseconds,
   * microseconds or nanoseconds since 1970. A report at a finer time is refused.
   *
   * @param example such as {@code State#2020-11-10T09:00:00.000Z} or {@code 1604998800000}
   */
  public TableLayout withReportKeysLike(String example) {
    return with(
        Map.of(Part.REPORT_KEY, example, Part.REPORT_OFFSET, Part.REPORT_OFFSET.byDefault),
        MAX_NAME_BYTES);
  }

  /**
   * Like {@link #withReportKeysLike(String)}, for times without a zone, such as {@code
   * 2020-11-10T09:00:00}.
   */
  public TableLayout withReportKeysLike(String example, ZoneOffset offset) {
    return with(
        Map.of(Part.REPORT_KEY, example, Part.REPORT_OFFSET, offset.getId()), MAX_NAME_BYTES);
  }

  /**
   * States that no timeline has reports with keys of another form. That saves the read before an
   * instance's first report to each timeline, and lets other items whose keys hold a time share a
   * partition that has no report yet.
   */
  public TableLayout withTrustedReportKeys() {
    return with(Map.of(Part.REPORT_CHECK, "off"), MAX_PREFIX_BYTES);
  }

  boolean unpadded() {
    return parts.containsKey(Part.PADDING);
  }

  ReportKeys reportKeys() {
    return reportKeys;
  }

  boolean trustsReportKeys() {
    return parts.containsKey(Part.REPORT_CHECK);
  }

  IndexRef activityIndex() {
    return new IndexRef(get(Part.INDEX), indexPartitionKey(), indexSortKey());
  }

  /**
   * It shares the activity index's sort key, so whatever moves a conversation there moves it here.
   */
  IndexRef adminIndex() {
    return new IndexRef("hw_all_conversations", Attribute.SHARD, indexSortKey());
  }

  String partitionKey() {
    return get(Part.PARTITION_KEY);
  }

  String sortKey() {
    return get(Part.SORT_KEY);
  }

  String ttl() {
    return get(Part.TTL);
  }

  String indexPartitionKey() {
    return get(Part.INDEX_PARTITION_KEY);
  }

  String indexSortKey() {
    return get(Part.INDEX_SORT_KEY);
  }

  /** Returns whether an attribute is a key or the library's own, and so never state. */
  boolean reserves(String attribute) {
    return attribute.startsWith(Attribute.RESERVED_PREFIX) || reserved.contains(attribute);
  }

  String get(Part part) {
    return parts.getOrDefault(part, part.byDefault);
  }

  private TableLayout with(Map<Part, String> changes, int maxBytes) {
    Map<Part, String> next = new EnumMap<>(Part.class);
    next.putAll(parts);
    changes.forEach(
        (part, text) -> next.put(part, Names.check("TableLayout", part.name(), text, maxBytes)));
    return new TableLayout(next);
  }
}
