package dev.headway.dynamodb;

import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.Timestamps;
import dev.headway.state.Attributes;
import dev.headway.state.Digest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

/** The reports of a {@link DynamoDbVersionStore}, among other items and other code's reports. */
class DynamoDbReports implements ReportStore {
  private static final String KIND = "report";

  /** What other code would take for a timestamp. */
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(:\\d\\d([.,]\\d+)?)?([Zz]|[+-]\\d\\d(:?\\d\\d)?)?");

  private static final int SECONDS_LENGTH = "2027-01-02T07:00:00".length();

  final Table table;
  final Queries queries;
  private final int timeLength;

  DynamoDbReports(Table table) {
    this.table = table;
    this.queries = new Queries(table);
    this.timeLength = table.keys.reportSort(Place.firstAt(Instant.EPOCH)).length();
  }

  @Override
  public ChronoUnit timePrecision() {
    return table.layout.timePrecision();
  }

  @Override
  public boolean put(StoredReport report, Duration timeout) {
    AttributeValue digest = Item.text(Digest.text(report.state()));
    Map<String, AttributeValue> item = Scales.toItem(report.state());
    item.putAll(key(report));
    item.put(Attribute.KIND, Item.text(KIND));
    item.put(Attribute.DIGEST, digest);
    if (report.expiresAt() != 0) {
      item.put(table.layout.ttl(), Item.number(report.expiresAt()));
    }
    Expression free = new Expression();
    free.when(
        "attribute_not_exists("
            + free.name(table.layout.partitionKey())
            + ") OR "
            + free.name(Attribute.DIGEST)
            + "="
            + free.value(digest));
    return table
        .conditionally(
            report.key(),
            () ->
                table.client.putItem(
                    put ->
                        put.tableName(table.name)
                            .item(item)
                            .returnConsumedCapacity(table.billing.detail())
                            .conditionExpression(free.condition())
                            .expressionAttributeNames(free.names())
                            .expressionAttributeValues(free.values())
                            .overrideConfiguration(Table.once(timeout))))
        .isEmpty();
  }

  @Override
  public Slice<StoredReport, Attributes> reports(
      RecordKey key,
      Place first,
      Place last,
      @Nullable Attributes after,
      int limit,
      Duration timeout) {
    boolean descending = first.compareTo(last) > 0;
    Place high = descending ? first : last;
    Keys.Range range =
        new Keys.Range(
            table.keys.reportSort(descending ? last : first), table.keys.reportSort(high));
    QueryResponse page = queries.page(key, range, descending, limit, Queries.start(after), timeout);
    if (after == null
        && page.items().isEmpty()
        && page.lastEvaluatedKey().isEmpty()
        && !high.time().equals(Timestamps.MAX)) {
      // A key with fewer digits sorts to the end of its second, and so may be hiding just outside.
      Keys.Range second = Keys.Range.startingWith(range.high().substring(0, SECONDS_LENGTH));
      queries
          .page(key, second, true, 1, Map.of(), timeout)
          .items()
          .forEach(item -> place(key, item));
    }
    List<StoredReport> reports = new ArrayList<>();
    for (Map<String, AttributeValue> item : page.items()) {
      place(key, item)
          .ifPresent(
              place ->
                  reports.add(
                      Item.parse(
                          key,
                          "a report",
                          () ->
                              new StoredReport(
                                  key,
                                  place,
                                  Scales.fromItem(item, table.layout::reserves),
                                  Item.number(item, table.layout.ttl(), 0)))));
    }
    return new Slice<>(reports, Queries.resume(page.lastEvaluatedKey()));
  }

  @Override
  public Attributes positionOf(StoredReport report) {
    return Values.fromItem(key(report), name -> false);
  }

  @Override
  public List<StoredReport> deleteReports(List<StoredReport> reports, Duration timeout) {
    return table.delete(reports.get(0).key(), reports, this::key, timeout);
  }

  private Map<String, AttributeValue> key(StoredReport report) {
    return table.keys.key(report.key(), table.keys.reportSort(report.place()));
  }

  /**
   * Returns a report's place; empty for any other item. One that would be misordered is refused.
   */
  private Optional<Place> place(RecordKey key, Map<String, AttributeValue> item) {
    String sort = table.keys.sort(item);
    int separator = Item.isKind(item, KIND) ? sort.indexOf('#') : -1;
    String time = separator < 0 ? sort : sort.substring(0, separator);
    if (!Item.isKind(item, KIND) && !TIMESTAMP.matcher(time).matches()) {
      return Optional.empty();
    }
    if (time.length() != timeLength || !time.endsWith("Z") || time.charAt(10) != 'T') {
      throw new LayoutMismatchException(
          key
              + ": the sort key "
              + time
              + " has another precision or zone than the layout's "
              + table.keys.reportSort(Place.firstAt(Instant.EPOCH))
              + ", so reports would be misordered. If all keys have one width in UTC, give it with TableLayout.withTimePrecision",
          null);
    }
    return Optional.of(
        new Place(
            Item.parse(key, "a report", () -> Timestamps.parse(time)),
            separator < 0 ? "" : sort.substring(separator + 1)));
  }
}
