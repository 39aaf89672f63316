package dev.headway.dynamodb;

import dev.headway.internal.scalars.Utf8;
import dev.headway.port.IndexRange;
import dev.headway.port.IndexRef;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.TimeBudget;
import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/** Queries and scans of a table, and queries of its indexes. */
record Queries(Table table) {
  private static final int MAX_PARTITION_KEY_BYTES = 2048;

  /** Returns one page of a consistent query of a partition. */
  QueryResponse page(
      RecordKey key,
      Keys.Range range,
      boolean descending,
      int limit,
      Map<String, AttributeValue> after,
      TimeBudget budget) {
    if (!after.isEmpty()
        && table.keys.sort(after).equals(descending ? range.low() : range.high())) {
      // DynamoDB refuses to start after the very end of a range.
      return QueryResponse.builder().build();
    }
    Expression condition =
        new Expression()
            .whenEqual(table.layout.partitionKey(), Item.text(table.keys.partition(key)))
            .whenBetween(table.layout.sortKey(), range.low(), range.high());
    return send(key, request(condition, descending, limit, after, budget).consistentRead(true));
  }

  /**
   * Returns the first page that has any of the wanted items, to be resumed after the last of them.
   * Other code's items may lie between, and such a position cannot point among those.
   */
  <T, P> Slice<T, P> wanted(
      RecordKey key,
      Keys.Range range,
      boolean descending,
      int limit,
      Function<Map<String, AttributeValue>, Optional<T>> parse,
      Function<T, P> position,
      TimeBudget budget) {
    List<T> found = new ArrayList<>();
    Map<String, AttributeValue> after = Map.of();
    do {
      QueryResponse page =
          page(
              key,
              range,
              descending,
              after.isEmpty() ? limit : Math.max(limit, Table.READ_BATCH),
              after,
              budget);
      page.items().forEach(item -> parse.apply(item).ifPresent(found::add));
      after = page.lastEvaluatedKey();
    } while (found.isEmpty() && !after.isEmpty());
    List<T> taken = found.subList(0, Math.min(limit, found.size()));
    return new Slice<>(
        taken,
        after.isEmpty() && found.size() <= limit
            ? null
            : position.apply(taken.get(taken.size() - 1)));
  }

  /** Returns numbered items as the ports do. */
  <T> Slice<T, Long> numbered(
      RecordKey key,
      long first,
      long last,
      int limit,
      LongFunction<String> sort,
      Function<Map<String, AttributeValue>, Optional<T>> parse,
      ToLongFunction<T> number,
      TimeBudget budget) {
    Keys.Range range =
        new Keys.Range(sort.apply(Math.min(first, last)), sort.apply(Math.max(first, last)));
    Slice<T, Long> slice =
        wanted(key, range, first > last, limit, parse, number::applyAsLong, budget);
    return slice.resume() == null
        ? slice
        : new Slice<>(slice.items(), after(slice.resume(), first, last));
  }

  /**
   * Returns the number that follows {@code reached} on the way to {@code last}; null if that is it.
   */
  static @Nullable Long after(long reached, long first, long last) {
    return reached == last ? null : reached + (first > last ? -1 : 1);
  }

  /** Returns one page of a consistent scan. */
  ScanResponse scan(
      Object subject,
      ScanRequest.Builder request,
      Map<String, AttributeValue> after,
      int limit,
      TimeBudget budget) {
    ScanResponse page =
        table.call(
            subject,
            () ->
                table.client.scan(
                    request
                        .tableName(table.name)
                        .consistentRead(true)
                        .limit(limit)
                        .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                        .exclusiveStartKey(after.isEmpty() ? null : after)
                        .overrideConfiguration(Table.once(budget.next()))
                        .build()));
    // A scan names no key, so on a table with other keys it would just find nothing. A read by key
    // is refused there.
    Map<String, AttributeValue> sample =
        page.lastEvaluatedKey().isEmpty() && !page.items().isEmpty()
            ? page.items().get(0)
            : page.lastEvaluatedKey();
    if (after.isEmpty()
        && !sample
            .keySet()
            .containsAll(List.of(table.layout.partitionKey(), table.layout.sortKey()))) {
      table.ping(subject, budget);
    }
    return page;
  }

  static double readUnits(ScanResponse page) {
    return page.consumedCapacity() == null
        ? 0
        : Objects.requireNonNullElse(page.consumedCapacity().capacityUnits(), 0.0);
  }

  /** Makes a row of an index from a head's item. */
  interface RowReader<R> {
    R read(RecordKey key, String sort, Attributes position, Map<String, AttributeValue> item);
  }

  /** Returns the heads on one page of an index. */
  <R> Slice<R, Attributes> index(
      IndexRange range,
      @Nullable Attributes after,
      int limit,
      RowReader<R> row,
      TimeBudget budget) {
    IndexRef index = range.index();
    Expression condition =
        new Expression()
            .whenEqual(index.partitionAttribute(), Item.text(range.partition()))
            .whenBetween(index.sortAttribute(), range.low(), range.high());
    QueryResponse page =
        send(
            "index " + index.name(),
            request(condition, range.descending(), limit, start(after, range), budget)
                .indexName(index.name()));
    List<String> position =
        List.of(
            table.layout.partitionKey(),
            table.layout.sortKey(),
            index.partitionAttribute(),
            index.sortAttribute());
    List<R> hits = new ArrayList<>();
    for (Map<String, AttributeValue> item : page.items()) {
      table
          .keys
          .headOf(item)
          .ifPresent(
              key ->
                  hits.add(
                      row.read(
                          key,
                          Item.text(item, index.sortAttribute()),
                          Values.fromItem(item, name -> !position.contains(name)),
                          item)));
    }
    return new Slice<>(hits, resume(page.lastEvaluatedKey()));
  }

  /**
   * Returns the key that a position stands for.
   *
   * @param range the index that it must lie in; null for the table
   * @throws IllegalArgumentException if it holds anything else
   */
  Map<String, AttributeValue> start(@Nullable Attributes after, @Nullable IndexRange range) {
    if (after == null) {
      return Map.of();
    }
    boolean sound =
        isKey(after, table.layout.partitionKey(), table.layout.sortKey())
            && after.size() == (range == null ? 2 : 4);
    if (!sound
        || (range != null
            && !liesIn(
                after,
                range.index().partitionAttribute(),
                range.partition(),
                range.index().sortAttribute(),
                new Keys.Range(range.low(), range.high())))) {
      throw new IllegalArgumentException("the position is no key of this list");
    }
    return Values.toItem(after);
  }

  /** Like {@link #start(Attributes, IndexRange)}, for a range of one partition of the table. */
  Map<String, AttributeValue> start(@Nullable Attributes after, RecordKey key, Keys.Range range) {
    if (after != null
        && !liesIn(
            after,
            table.layout.partitionKey(),
            table.keys.partition(key),
            table.layout.sortKey(),
            range)) {
      throw new IllegalArgumentException("the position is no key of this list");
    }
    return start(after, null);
  }

  private static boolean isKey(Attributes position, String partitionKey, String sortKey) {
    long partition = Utf8.length(position.text(partitionKey));
    long sort = Utf8.length(position.text(sortKey));
    return partition > 0
        && partition <= MAX_PARTITION_KEY_BYTES
        && sort > 0
        && sort <= Keys.MAX_SORT_KEY_BYTES;
  }

  private static boolean liesIn(
      Attributes position,
      String partitionKey,
      String partition,
      String sortKey,
      Keys.Range range) {
    return isKey(position, partitionKey, sortKey)
        && position.text(partitionKey).equals(partition)
        && Utf8.ORDER.compare(range.low(), position.text(sortKey)) <= 0
        && Utf8.ORDER.compare(position.text(sortKey), range.high()) <= 0;
  }

  static @Nullable Attributes resume(Map<String, AttributeValue> lastEvaluated) {
    return lastEvaluated.isEmpty() ? null : Values.fromItem(lastEvaluated, name -> false);
  }

  private QueryRequest.Builder request(
      Expression condition,
      boolean descending,
      int limit,
      Map<String, AttributeValue> after,
      TimeBudget budget) {
    return QueryRequest.builder()
        .tableName(table.name)
        .keyConditionExpression(condition.condition())
        .expressionAttributeNames(condition.names())
        .expressionAttributeValues(condition.values())
        .returnConsumedCapacity(table.billing.detail())
        .scanIndexForward(!descending)
        .limit(limit)
        .exclusiveStartKey(after.isEmpty() ? null : after)
        .overrideConfiguration(Table.once(budget.next()));
  }

  private QueryResponse send(Object subject, QueryRequest.Builder request) {
    return table.call(subject, () -> table.client.query(request.build()));
  }
}
