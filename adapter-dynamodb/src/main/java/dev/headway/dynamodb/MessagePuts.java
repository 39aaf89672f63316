package dev.headway.dynamodb;

import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.StoredMessage;
import dev.headway.port.TimeBudget;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The writes of a message's item that are no part of a commit. Their conditions keep a late one
 * from undoing anything (rule 16).
 */
record MessagePuts(Table table) {
  static LayoutMismatchException placeIsTaken(StoredMessage message) {
    return new LayoutMismatchException(
        message.key()
            + ": the item where message "
            + message.number()
            + " belongs is other code's, or is left from before its head was restored; remove it, or use another message prefix",
        null);
  }

  /** Stores a message that a head has carried, unless it has its item. */
  void putIfAbsent(StoredMessage message, TimeBudget budget) {
    Expression absent = new Expression().whenAbsent(table.layout.partitionKey());
    if (table.put(message.key(), table.entries.write(message), absent, budget).isPresent()) {
      Map<String, AttributeValue> there =
          table.get(message.key(), table.keys.entry(message), budget);
      if (!there.isEmpty() && !Item.text(there, Attribute.COMMIT, "").equals(message.commitId())) {
        throw placeIsTaken(message);
      }
    }
  }

  /** See {@link StoredMessage#continues}. */
  boolean checkpoint(StoredMessage message, TimeBudget budget) {
    Expression continued =
        new Expression()
            .whenEqual(Attribute.COMMIT, Item.text(message.commitId()))
            .whenEqual(Attribute.REVISION, Item.number(message.revision()))
            .whenAtMost(Attribute.CHECKPOINT, message.checkpoint() - 1);
    return table.put(message.key(), table.entries.write(message), continued, budget).isEmpty();
  }
}
