package dev.headway.dynamodb;

import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.Head;
import dev.headway.port.ItemChange;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport;
import dev.headway.port.StreamRecord;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A record of a table's stream, which is read only if its keys are of the type that is asked for.
 */
record ItemRecord(Table table, software.amazon.awssdk.services.dynamodb.model.Record record)
    implements StreamRecord {
  /**
   * Refuses a stream that does not fit as a whole, so that no policy can skip its records one by
   * one.
   */
  ItemRecord {
    StreamSetup.checkImages(table, record.dynamodb().streamViewType());
    Set<String> keys = record.dynamodb().keys().keySet();
    if (!keys.contains(table.layout.partitionKey()) || !keys.contains(table.layout.sortKey())) {
      throw new LayoutMismatchException(
          "the stream's items have the keys "
              + new TreeSet<>(keys)
              + ", which are not those of the layout; ensureTable() names them",
          null);
    }
  }

  @Override
  public String sequence() {
    return record.dynamodb().sequenceNumber();
  }

  @Override
  public Instant time() {
    return Objects.requireNonNullElse(
        record.dynamodb().approximateCreationDateTime(), Instant.EPOCH);
  }

  @Override
  public Optional<ItemChange> change(RecordKey.Kind kind, String type) {
    return table
        .keys
        .owner(kind, type, record.dynamodb().keys())
        .flatMap(key -> kind == RecordKey.Kind.TIMELINE ? report(key) : head(key));
  }

  private Optional<ItemChange> head(RecordKey key) {
    Map<String, AttributeValue> before = record.dynamodb().oldImage();
    Map<String, AttributeValue> after = record.dynamodb().newImage();
    table.keys.checkPrefix(key, after);
    if (!table.keys.isHead(key, record.dynamodb().keys())
        || !isOwn(key, after)
        || (Objects.equals(before.get(Attribute.LATEST), after.get(Attribute.LATEST))
            && isOwn(key, before))) {
      return Optional.empty();
    }
    return Optional.of(
        new ItemChange.OfHead(key, readOld(key, before), table.heads.read(key, after)));
  }

  /** A write can replace what other code has left in a head's place. */
  private Head readOld(RecordKey key, Map<String, AttributeValue> item) {
    return isOwn(key, item) ? table.heads.read(key, item) : Head.NONE;
  }

  /** In the unpadded layout, other code writes the library's records too. */
  private boolean isOwn(RecordKey key, Map<String, AttributeValue> item) {
    return item.containsKey(Attribute.COMMIT)
        || (table.layout.unpadded()
            && key.kind() == RecordKey.Kind.RECORD
            && item.containsKey(Attribute.LATEST));
  }

  private Optional<ItemChange> report(RecordKey key) {
    Optional<StoredReport> after = table.reports.ownReport(key, record.dynamodb().newImage());
    if (after.isEmpty()) {
      return table
          .reports
          .ownReport(key, record.dynamodb().oldImage())
          .map(report -> new ItemChange.OfReport(report, true));
    }
    // A repeat of a report writes its item again.
    return after
        .filter(
            report ->
                table
                    .reports
                    .ownReport(key, record.dynamodb().oldImage())
                    .filter(old -> old.state().normalised().equals(report.state().normalised()))
                    .isEmpty())
        .map(report -> new ItemChange.OfReport(report, false));
  }
}
