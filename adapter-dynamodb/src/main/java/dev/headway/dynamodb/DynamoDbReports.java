package dev.headway.dynamodb;

import dev.headway.internal.encoding.Digest;
import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.TimeBudget;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

/** The reports of a {@link DynamoDbVersionStore}, among other items and other code's reports. */
class DynamoDbReports implements ReportStore {
  final Table table;
  final Queries queries;
  private final ReportKeys form;
  private final ReportKeyCheck check;

  DynamoDbReports(Table table) {
    this.table = table;
    this.queries = new Queries(table);
    this.form = table.layout.reportKeys();
    this.check = new ReportKeyCheck(queries);
  }

  @Override
  public ChronoUnit timePrecision() {
    return form.precision();
  }

  @Override
  public boolean put(StoredReport report, Duration timeout) {
    TimeBudget budget = new TimeBudget(timeout);
    AttributeValue digest = Item.text(Digest.text(report.state()));
    Map<String, AttributeValue> item = Scales.toItem(report.state());
    item.putAll(table.keys.item(report.id()));
    item.put(Attribute.KIND, Item.text(ReportKeys.KIND));
    item.put(Attribute.DIGEST, digest);
    Item.putUnless(item, table.layout.ttl(), report.expiresAt(), 0);
    check.beforeWrite(report.key(), budget);
    Expression free =
        new Expression().whenNoItemOrEqual(table.layout.partitionKey(), Attribute.DIGEST, digest);
    return table.put(report.key(), item, free, budget).isEmpty();
  }

  @Override
  public Slice<StoredReport, Attributes> reports(
      RecordKey key,
      Place first,
      Place last,
      @Nullable Attributes after,
      int limit,
      Duration timeout) {
    TimeBudget budget = new TimeBudget(timeout);
    boolean descending = first.compareTo(last) > 0;
    Keys.Range range =
        form.range(descending ? last : first, descending ? first : last).orElse(null);
    if (range == null) {
      return new Slice<>(List.of(), null);
    }
    QueryResponse page =
        queries.page(key, range, descending, limit, queries.start(after, key, range), budget);
    List<StoredReport> reports = new ArrayList<>();
    for (Map<String, AttributeValue> item : page.items()) {
      check.place(key, item).ifPresent(place -> reports.add(table.reports.read(key, place, item)));
    }
    if (after == null && reports.isEmpty()) {
      check.afterEmptyRead(key, budget);
    }
    return new Slice<>(reports, Queries.resume(page.lastEvaluatedKey()));
  }

  @Override
  public Attributes positionOf(StoredReport report) {
    return Values.fromItem(table.keys.item(report.id()), name -> false);
  }
}
