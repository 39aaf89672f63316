package dev.headway.dynamodb;

import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.TimeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/**
 * Finds the records of one type in a scan. A partition's items come together, and the first that is
 * the record's stands for it.
 */
record TableScan(Queries queries, RecordKey.Kind kind, String type) {
  /** Marks a position inside a partition whose record has been returned. */
  private static final String SEEN = "hw_seen";

  Slice<RecordKey, Attributes> read(@Nullable Attributes after, int limit, TimeBudget budget) {
    Table table = queries.table();
    Map<String, AttributeValue> start =
        queries.start(after == null ? null : after.with(SEEN, null), null);
    Expression only = new Expression();
    String projection = table.keysOnly(only) + "," + only.name(Attribute.KIND);
    ScanResponse page =
        queries.scan(
            type,
            ScanRequest.builder()
                .projectionExpression(projection)
                .expressionAttributeNames(only.names()),
            start,
            limit,
            budget);
    String seen = after != null && after.get(SEEN) != null ? partition(start) : "";
    List<RecordKey> found = new ArrayList<>();
    for (Map<String, AttributeValue> item : page.items()) {
      Optional<RecordKey> owner =
          partition(item).equals(seen) ? Optional.empty() : ownerOf(item, budget);
      if (owner.isPresent()) {
        found.add(owner.get());
        seen = partition(item);
      }
    }
    Attributes resume = Queries.resume(page.lastEvaluatedKey());
    if (resume != null && partition(page.lastEvaluatedKey()).equals(seen)) {
      resume = resume.with(SEEN, new Value.Bool(true));
    }
    return new Slice<>(found, resume, Queries.readUnits(page));
  }

  private Optional<RecordKey> ownerOf(Map<String, AttributeValue> item, TimeBudget budget) {
    Keys keys = queries.table().keys;
    keys.owner(kind, type, item).ifPresent(key -> keys.checkPrefix(key, item));
    Optional<RecordKey> ofHead =
        keys.headOf(item).filter(key -> key.kind() == kind && key.type().equals(type));
    if (ofHead.isPresent()) {
      // A timeline's head has a partition of its own, and stands for it only if no report does.
      return ofHead.filter(
          key -> keys.partition(key).equals(partition(item)) || !hasReports(key, budget));
    }
    return keys.owner(kind, type, item)
        .filter(
            key ->
                switch (kind) {
                  case RECORD, ARTIFACT -> keys.versionNumber(key, item).isPresent();
                  case TIMELINE -> reportKeys().isOwn(keys.sort(item), item);
                  case CONVERSATION ->
                      keys.messageNumber(item).isPresent() && item.containsKey(Attribute.KIND);
                });
  }

  private boolean hasReports(RecordKey key, TimeBudget budget) {
    return new ReportKeyCheck(queries).hasOwnForm(key, budget);
  }

  private ReportKeys reportKeys() {
    return queries.table().layout.reportKeys();
  }

  private String partition(Map<String, AttributeValue> item) {
    return Item.text(item, queries.table().layout.partitionKey());
  }
}
