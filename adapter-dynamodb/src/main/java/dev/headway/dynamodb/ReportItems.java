package dev.headway.dynamodb;

import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads reports from their items. */
record ReportItems(TableLayout layout, Keys keys) {
  /** Returns the report in an item that has that place. */
  StoredReport read(RecordKey key, StoredReport.Place place, Map<String, AttributeValue> item) {
    return Item.parse(
        key,
        "a report",
        () ->
            new StoredReport(
                key,
                place,
                Scales.fromItem(item, layout::reserves),
                Item.number(item, layout.ttl(), 0)));
  }

  /**
   * Returns the report in an item whose key has the layout's form; empty for any other. One of the
   * library's in another form is refused.
   */
  Optional<StoredReport> ownReport(RecordKey key, Map<String, AttributeValue> item) {
    ReportKeys form = layout.reportKeys();
    if (!item.isEmpty() && form.isOwn(keys.sort(item), item)) {
      return Optional.of(
          read(key, Item.parse(key, "a report", () -> form.place(keys.sort(item))), item));
    }
    if (Item.isKind(item, ReportKeys.KIND)) {
      throw form.mismatch(key, keys.sort(item), "");
    }
    return Optional.empty();
  }
}
