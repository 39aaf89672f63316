package dev.headway.testbed.network;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Counts requests, and bills writes as DynamoDB does: a unit for each started KB of the larger of
 * the item before and after, double in a transaction, and in full when a condition fails. Emulators
 * report none of this truly, so it follows the size of each item that is updated. Writes to indexes
 * are not counted. It expects the keys {@code PK} and {@code SK}, and sees all clients of a table.
 */
public final class Meter implements Link {
  private static final int UNIT_BYTES = 1024;

  private final Map<String, Map<String, Integer>> sizes = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> requests = new ConcurrentHashMap<>();
  private final LongAdder writeUnits = new LongAdder();
  private final LongAdder failedConditions = new LongAdder();

  /** One item of a write; {@code after} is kept only for items that are written conditionally. */
  record Charge(String partition, String item, int units, @Nullable Map<String, Integer> after) {}

  @Override
  public Reply exchange(Request request, Next next) throws IOException {
    count(request);
    List<Charge> charges = charges(request);
    Reply reply = next.send(request);
    boolean failed = !charges.isEmpty() && reply.conditionFailed();
    if (failed) {
      failedConditions.increment();
    }
    for (Charge charge : charges) {
      if (failed || reply.succeeded()) {
        writeUnits.add(charge.units);
      }
      if (reply.succeeded() && charge.after != null) {
        sizes.put(charge.item, charge.after);
      }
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

  /** Returns the write units billed. */
  public long writeUnits() {
    return writeUnits.sum();
  }

  /** Returns the failed conditions and cancelled transactions. */
  public long failedConditions() {
    return failedConditions.sum();
  }

  /** Sets the counts to zero. */
  public void reset() {
    requests.clear();
    writeUnits.reset();
    failedConditions.reset();
  }

  void count(Request request) {
    requests.computeIfAbsent(request.operation(), operation -> new LongAdder()).increment();
  }

  List<Charge> charges(Request request) {
    int factor = request.operation().equals("TransactWriteItems") ? 2 : 1;
    return request.itemWrites().stream().map(write -> charge(write, factor)).toList();
  }

  private Charge charge(JsonNode write, int factor) {
    String item = Request.itemOf(write);
    Map<String, Integer> before = sizes.getOrDefault(item, Map.of());
    boolean updates = write.has("UpdateExpression");
    Map<String, Integer> after =
        write.has("Item")
            ? ItemSizes.of(write.get("Item"))
            : updates ? ItemSizes.updated(before, write) : before;
    int bytes = Math.max(1, Math.max(ItemSizes.total(before), ItemSizes.total(after)));
    return new Charge(
        Request.partitionOf(write),
        item,
        factor * ((bytes + UNIT_BYTES - 1) / UNIT_BYTES),
        updates || write.has("ConditionExpression") ? after : null);
  }
}
