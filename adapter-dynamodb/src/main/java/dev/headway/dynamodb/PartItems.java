package dev.headway.dynamodb;

import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.TimeBudget;
import dev.headway.port.Upload;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The parts of large content as items. */
record PartItems(Table table, Queries queries) {
  private static final String KIND = "part";

  void put(ItemId.OfPart part, byte[] data, long expiresAt, TimeBudget budget) {
    Map<String, AttributeValue> item = new HashMap<>(table.keys.item(part));
    item.put(Attribute.KIND, Item.text(KIND));
    item.put(Attribute.PARTS, Item.number(part.upload().parts()));
    item.put(Attribute.DATA, AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(data)));
    if (part.key().kind() == RecordKey.Kind.ARTIFACT) {
      item.put(Attribute.ARTIFACT, Item.text(part.key().name()));
    }
    Item.putUnless(item, table.layout.ttl(), expiresAt, 0);
    // A part never changes, so one that is there already is this one.
    var unused =
        table.put(
            part.key(), item, new Expression().whenAbsent(table.layout.partitionKey()), budget);
  }

  Optional<byte[]> get(ItemId.OfPart part, TimeBudget budget) {
    return Optional.of(table.get(part.key(), table.keys.item(part), budget))
        .filter(item -> !item.isEmpty())
        .map(item -> Item.parse(part.key(), "a part", () -> Item.bytes(item, Attribute.DATA)));
  }

  /** Reads one part of it, since a query is billed by all that it passes. */
  Optional<Upload> next(RecordKey conversation, String after, TimeBudget budget) {
    return queries
        .wanted(
            conversation,
            table.keys.parts(after),
            false,
            1,
            item -> uploadOf(conversation, item),
            Upload::id,
            budget)
        .items()
        .stream()
        .findFirst();
  }

  private Optional<Upload> uploadOf(RecordKey conversation, Map<String, AttributeValue> item) {
    String sort = table.keys.sort(item);
    return Optional.of(item)
        .filter(any -> Item.isKind(item, KIND))
        .map(
            any ->
                Item.parse(
                    conversation,
                    "a part",
                    () ->
                        new Upload(
                            item.containsKey(Attribute.ARTIFACT)
                                ? conversation.artifact(Item.text(item, Attribute.ARTIFACT))
                                : conversation,
                            sort.substring(Keys.PART_PREFIX.length(), sort.lastIndexOf('#')),
                            (int) Item.number(item, Attribute.PARTS))));
  }
}
