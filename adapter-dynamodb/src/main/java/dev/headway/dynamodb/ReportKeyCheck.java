package dev.headway.dynamodb;

import dev.headway.internal.encoding.Digest;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.TimeBudget;
import dev.headway.state.Attributes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

/**
 * Notices a timeline that other code began with keys of another form than the layout's. Such a
 * timeline would read as empty, and new reports would not sort among the old ones.
 */
final class ReportKeyCheck {
  /** How many items are looked at, from each end of a partition. */
  private static final int SAMPLE = 5;

  private static final int MAX_REMEMBERED = 100_000;

  /** A whole key that can be nothing but a time. */
  private static final Pattern TIME =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(:\\d\\d([.,]\\d+)?)?([Zz]|[+-]\\d\\d(:?\\d\\d)?)?|1\\d{9}(\\d{3}){0,3}(\\.\\d+)?");

  /** A part of a key that may be a time, in a report or in another kind of item. */
  private static final Pattern HOLDS_TIME =
      Pattern.compile(
          "\\d{4}[-/]\\d\\d[-/]\\d\\d|\\d{8}T\\d{4}|(?<!\\d)(1\\d{9}(\\d{3}){0,3}|20\\d{12})(?!\\d)");

  private final Queries queries;
  private final Table table;
  private final ReportKeys form;

  /** Digests of the timelines that are known to have the layout's form, oldest first. */
  private final Set<Long> sound = new LinkedHashSet<>();

  ReportKeyCheck(Queries queries) {
    this.queries = queries;
    this.table = queries.table();
    this.form = table.layout.reportKeys();
  }

  /**
   * Returns a report's place; empty for any other item. One that would be misordered is refused.
   */
  Optional<Place> place(RecordKey key, Map<String, AttributeValue> item) {
    String sort = table.keys.sort(item);
    if (form.isOwn(sort, item)) {
      return Optional.of(Item.parse(key, "a report", () -> form.place(sort)));
    }
    boolean underPrefix = sort.startsWith(form.prefix());
    if (Item.isKind(item, ReportKeys.KIND)
        || (underPrefix && TIME.matcher(sort.substring(form.prefix().length())).matches())) {
      throw form.mismatch(key, sort, "");
    }
    return Optional.empty();
  }

  /** Checks a timeline before this instance first records into it. */
  void beforeWrite(RecordKey key, TimeBudget budget) {
    if (!table.layout.trustsReportKeys() && !isRemembered(key)) {
      check(key, budget);
      remember(key);
    }
  }

  /** Checks a timeline in which a read has found nothing. */
  void afterEmptyRead(RecordKey key, TimeBudget budget) {
    if (!table.layout.trustsReportKeys()) {
      check(key, budget);
    }
  }

  /** Returns whether the timeline has a report with a key of the layout's form. */
  boolean hasOwnForm(RecordKey key, TimeBudget budget) {
    Keys.Range all =
        form.range(Place.firstAt(Timestamps.MIN), Place.lastAt(Timestamps.MAX)).orElseThrow();
    return !queries
        .wanted(
            key,
            all,
            true,
            1,
            item -> Optional.of(item).filter(any -> form.isOwn(table.keys.sort(item), item)),
            item -> true,
            budget)
        .items()
        .isEmpty();
  }

  /** Beside reports of the layout's form, keys with another prefix are other kinds of item. */
  private void check(RecordKey key, TimeBudget budget) {
    QueryResponse last = queries.page(key, Keys.Range.ALL, true, SAMPLE, Map.of(), budget);
    List<Map<String, AttributeValue>> sample = new ArrayList<>(last.items());
    boolean more = !last.lastEvaluatedKey().isEmpty();
    if (hasReport(key, sample)) {
      return;
    }
    if (more) {
      sample.addAll(queries.page(key, Keys.Range.ALL, false, SAMPLE, Map.of(), budget).items());
      if (hasReport(key, sample) || hasOwnForm(key, budget)) {
        return;
      }
    }
    for (Map<String, AttributeValue> item : sample) {
      if (!item.containsKey(Attribute.KIND) && HOLDS_TIME.matcher(table.keys.sort(item)).find()) {
        throw form.mismatch(
            key,
            table.keys.sort(item),
            ". If it is no report, use TableLayout.withTrustedReportKeys");
      }
    }
  }

  /** Every item is looked at, since any of them may have to be refused. */
  private boolean hasReport(RecordKey key, List<Map<String, AttributeValue>> items) {
    return !items.stream().flatMap(item -> place(key, item).stream()).toList().isEmpty();
  }

  private synchronized boolean isRemembered(RecordKey key) {
    return sound.contains(digest(key));
  }

  private synchronized void remember(RecordKey key) {
    sound.add(digest(key));
    if (sound.size() > MAX_REMEMBERED) {
      sound.remove(sound.iterator().next());
    }
  }

  private static long digest(RecordKey key) {
    return ByteBuffer.wrap(
            Digest.of(Attributes.builder(1).put("key", key.toString()).build(), Long.BYTES))
        .getLong();
  }
}
