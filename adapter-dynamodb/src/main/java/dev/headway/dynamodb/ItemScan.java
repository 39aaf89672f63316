package dev.headway.dynamodb;

import dev.headway.errors.DamagedDataException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.RecordKey;
import dev.headway.port.ScanRange;
import dev.headway.port.ScannedItem;
import dev.headway.port.Slice;
import dev.headway.port.TimeBudget;
import dev.headway.state.Attributes;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/** Reads the heads, versions or reports of one type in a scan. */
record ItemScan(Queries queries, ScanRange range) {
  ScannedItem.Batch read(@Nullable Attributes after, int limit, TimeBudget budget) {
    Table table = queries.table();
    Expression filter = new Expression();
    filter.when(
        "begins_with("
            + filter.name(table.layout.partitionKey())
            + ","
            + filter.value(Item.text(table.keys.partitionPrefix(range.kind(), range.type())))
            + ")");
    if (range.kind() != RecordKey.Kind.TIMELINE && !wantsVersions()) {
      filter.when(
          "("
              + filter.name(table.layout.sortKey())
              + "="
              + filter.value(Item.text(table.keys.headSort(range.kind())))
              + " OR "
              + filter.name(Attribute.KIND)
              + "="
              + filter.value(Item.text(HeadItems.KIND))
              + ")");
    }
    ScanRequest.Builder request =
        ScanRequest.builder()
            .filterExpression(filter.condition())
            .expressionAttributeNames(filter.names())
            .expressionAttributeValues(filter.values());
    if (range.segments() > 1) {
      request.segment(range.segment()).totalSegments(range.segments());
    }
    ScanResponse page =
        queries.scan(range.type(), request, queries.start(after, null), limit, budget);

    return new ScannedItem.Batch(
        new Slice<>(
            page.items().stream().<ScannedItem.Row>map(item -> new Found(this, item)).toList(),
            Queries.resume(page.lastEvaluatedKey()),
            Queries.readUnits(page)),
        Objects.requireNonNullElse(page.scannedCount(), limit));
  }

  private record Found(ItemScan scan, Map<String, AttributeValue> item) implements ScannedItem.Row {
    @Override
    public Optional<ScannedItem> read() {
      return scan.queries
          .table()
          .keys
          .owner(scan.range.kind(), scan.range.type(), item)
          .flatMap(key -> scan.parse(key, item));
    }

    @Override
    public Attributes position() {
      return Values.fromItem(scan.queries.table().keys.of(item), name -> false);
    }
  }

  /** Unpadded numbers are not in order in a scan. */
  private boolean wantsVersions() {
    return range.history() && !queries.table().layout.unpadded();
  }

  /**
   * An item that cannot be read is left to a read by its key, which then fails for its record
   * alone.
   */
  private Optional<ScannedItem> parse(RecordKey key, Map<String, AttributeValue> item) {
    Table table = queries.table();
    table.keys.checkPrefix(key, item);
    try {
      if (range.kind() == RecordKey.Kind.TIMELINE) {
        return table.reports.ownReport(key, item).map(ScannedItem.OfReport::new);
      }
      if (!table.keys.isHead(key, item)) {
        return table.entries.version(key, item).map(ScannedItem.OfVersion::new);
      }
      if (!item.containsKey(Attribute.COMMIT) && !item.containsKey(Attribute.LATEST)) {
        return Optional.empty();
      }
      return Optional.of(
          range.history() && !wantsVersions()
              ? new ScannedItem.KeyOnly(key)
              : new ScannedItem.OfHead(key, table.heads.read(key, item)));
    } catch (DamagedDataException | LayoutMismatchException e) {
      return Optional.of(new ScannedItem.KeyOnly(key));
    }
  }
}
