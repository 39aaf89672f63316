package dev.headway.testbed.network;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.testbed.network.ItemSizes.Attribute;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Counts requests, and bills writes as DynamoDB does: a unit for each started KB of the larger of
 * the item before and after, double in a transaction, and in full when a condition fails. Emulators
 * report none of this truly, so it follows the size of each item that is updated. It bills the
 * indexes * whose creation it has seen. It expects the keys {@code PK} and {@code SK}, and sees all
 * clients of a table.
 */
public final class Meter implements Link {
  private final Map<String, IndexDefinition> indexes = new ConcurrentHashMap<>();

  private final Map<String, Map<String, Attribute>> sizes = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> requests = new ConcurrentHashMap<>();
  private final LongAdder writeUnits = new LongAdder();
  private final LongAdder indexWriteUnits = new LongAdder();
  private final LongAdder failedConditions = new LongAdder();
  private final LongAdder replyBytes = new LongAdder();

  /**
   * One item of a write; its {@code change} is kept only for items that are written conditionally.
   */
  record Charge(
      String partition,
      String item,
      int units,
      int indexUnits,
      @Nullable UnaryOperator<Map<String, Attribute>> change) {}

  @Override
  public Reply exchange(Request request, Next next) throws IOException {
    count(request);
    List<Charge> charges = charges(request);
    Reply reply = noteIndexes(request, next);
    replyBytes.add(reply.body.length);
    boolean failed = !charges.isEmpty() && reply.conditionFailed();
    if (failed) {
      failedConditions.increment();
    }
    for (Charge charge : charges) {
      if (failed || reply.succeeded()) {
        writeUnits.add(charge.units);
      }
      if (reply.succeeded()) {
        indexWriteUnits.add(charge.indexUnits);
      }
      UnaryOperator<Map<String, Attribute>> change = charge.change;
      if (reply.succeeded() && change != null) {
        sizes.compute(charge.item, (item, now) -> change.apply(now == null ? Map.of() : now));
      }
    }
    return reply;
  }

  /** A link that counts nothing, for a client that only sets the table up. */
  public Reply noteIndexes(Request request, Next next) throws IOException {
    Reply reply = next.send(request);
    if (reply.succeeded() && request.operation().endsWith("Table")) {
      indexes.putAll(IndexDefinition.createdBy(request.json()));
    }
    return reply;
  }

  /** Returns how often each operation was requested. */
  public Map<String, Long> requests() {
    Map<String, Long> counts = new TreeMap<>();
    requests.forEach((operation, count) -> counts.put(operation, count.sum()));
    return counts;
  }

  /** Returns the number of all requests. */
  public long requestCount() {
    return requests.values().stream().mapToLong(LongAdder::sum).sum();
  }

  /** Returns the write units billed for the table itself. */
  public long writeUnits() {
    return writeUnits.sum();
  }

  /** Returns those billed for its indexes, which a transaction does not double. */
  public long indexWriteUnits() {
    return indexWriteUnits.sum();
  }

  /** Returns the failed conditions and cancelled transactions. */
  public long failedConditions() {
    return failedConditions.sum();
  }

  /** Returns the size of all replies, as they were sent. */
  public long replyBytes() {
    return replyBytes.sum();
  }

  /** Sets the counts to zero. */
  public void reset() {
    requests.clear();
    writeUnits.reset();
    indexWriteUnits.reset();
    failedConditions.reset();
    replyBytes.reset();
  }

  void count(Request request) {
    requests.computeIfAbsent(request.operation(), operation -> new LongAdder()).increment();
  }

  List<Charge> charges(Request request) {
    boolean transaction = request.operation().equals("TransactWriteItems");
    return request.itemWrites().stream().map(write -> charge(write, transaction)).toList();
  }

  private Charge charge(JsonNode write, boolean transaction) {
    String item = Request.itemOf(write);
    Map<String, Attribute> before = sizes.getOrDefault(item, Map.of());
    boolean updates = write.has("UpdateExpression");
    Map<String, Attribute> after =
        write.has("Item")
            ? ItemSizes.of(write.get("Item"))
            : updates
                ? ItemSizes.updated(before, write)
                : transaction && write.has("ConditionExpression") ? before : Map.of();
    return new Charge(
        Request.partitionOf(write),
        item,
        (transaction ? 2 : 1) * Math.max(ItemSizes.units(before), ItemSizes.units(after)),
        indexes.values().stream().mapToInt(index -> index.units(before, after)).sum(),
        // Other updates may land while this one is on its way.
        updates || write.has("ConditionExpression") || !before.isEmpty()
            ? now -> updates && !now.equals(before) ? ItemSizes.updated(now, write) : after
            : null);
  }
}
