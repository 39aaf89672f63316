package dev.headway.perf.feeds;

import static java.util.Objects.requireNonNull;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.headway.internal.scalars.Timestamps;
import dev.headway.perf.wallets.Retry;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/**
 * Reports and chats by hand, on the same keys as Headway's. It maps no item to an object.
 *
 * @param client the bare SDK
 * @param table where the items are
 * @param retry after a lost race
 */
public record BareFeeds(DynamoDbClient client, String table, Retry retry) implements Feeds {
  private static final String ACTIVITY = "SET lastActivity = :now, GSI1SK = :key";

  @Override
  public void report(String device, Instant time) {
    Map<String, AttributeValue> item =
        item(
            "DEVICE#" + device,
            Timestamps.format(time, ChronoUnit.NANOS),
            Map.of(
                "state",
                fromS(HeadwayFeeds.STATUS.state()),
                "battery",
                fromN("" + HeadwayFeeds.STATUS.battery())));
    client.putItem(
        put -> put.tableName(table).item(item).conditionExpression("attribute_not_exists(PK)"));
  }

  @Override
  public int latest(String device) {
    return newest("DEVICE#" + device, "0", "9999~", 1);
  }

  @Override
  public void start(String owner, String id) {
    Map<String, AttributeValue> activity = activity(id);
    client.putItem(
        put ->
            put.tableName(table)
                .conditionExpression("attribute_not_exists(PK)")
                .item(
                    item(
                        partition(id),
                        "METADATA",
                        Map.of(
                            "title",
                            fromS("Trip plans"),
                            "GSI1PK",
                            fromS("USER#" + owner),
                            "posts",
                            fromN("0"),
                            "lastActivity",
                            requireNonNull(activity.get(":now")),
                            "GSI1SK",
                            requireNonNull(activity.get(":key"))))));
  }

  /** Reads the count, and then writes the message and the conversation in one transaction. */
  public void postInTransaction(String id) {
    retry.untilWon(
        () -> {
          long seen =
              Long.parseLong(requireNonNull(get(partition(id), "METADATA").get("posts")).n());
          Map<String, AttributeValue> values = activity(id);
          values.putAll(
              Map.of(
                  ":seen",
                  fromN("" + seen),
                  ":next",
                  fromN("" + (seen + 1)),
                  ":text",
                  fromS(HeadwayFeeds.MESSAGE.text())));
          return client.transactWriteItems(
              request ->
                  request.transactItems(
                      TransactWriteItem.builder()
                          .update(
                              update ->
                                  update
                                      .tableName(table)
                                      .key(item(partition(id), "METADATA", Map.of()))
                                      .updateExpression(
                                          ACTIVITY + ", posts = :next, preview = :text")
                                      .conditionExpression("posts = :seen")
                                      .expressionAttributeValues(values))
                          .build(),
                      TransactWriteItem.builder()
                          .put(
                              put ->
                                  put.tableName(table)
                                      .item(message(id, "%019d".formatted(seen + 1))))
                          .build()));
        });
  }

  /** A put and then an update: a crash between them leaves the inbox behind. */
  @Override
  public void post(String owner, String id) {
    client.putItem(
        put ->
            put.tableName(table)
                .item(
                    message(
                        id,
                        Timestamps.format(Instant.now(), ChronoUnit.NANOS)
                            + "#"
                            + UUID.randomUUID())));
    client.updateItem(moveActivity(id, activity(id)).build());
  }

  @Override
  public void touch(String owner, String id) {
    Map<String, AttributeValue> values = activity(id);
    values.put(":owner", fromS("USER#" + owner));
    client.updateItem(
        moveActivity(id, values)
            .conditionExpression("GSI1PK = :owner AND lastActivity <= :now")
            .build());
  }

  @Override
  public int inbox(String owner) {
    return client
        .query(
            query ->
                query
                    .tableName(table)
                    .indexName("GSI1")
                    .keyConditionExpression("GSI1PK = :owner")
                    .expressionAttributeValues(Map.of(":owner", fromS("USER#" + owner)))
                    .scanIndexForward(false)
                    .limit(PAGE))
        .count();
  }

  @Override
  public int messages(String owner, String id) {
    return get(partition(id), "METADATA").containsValue(fromS("USER#" + owner))
        ? newest(partition(id), "MESSAGE#", "MESSAGE#~", PAGE)
        : 0;
  }

  /** Puts an item of a conversation that holds a text. */
  public void putText(String id, String sort, String text) {
    client.putItem(
        put -> put.tableName(table).item(item(partition(id), sort, Map.of("text", fromS(text)))));
  }

  /** Sets a conversation's title. */
  public void rename(String id, String title) {
    client.updateItem(
        update ->
            update
                .tableName(table)
                .key(item(partition(id), "METADATA", Map.of()))
                .updateExpression("SET title = :title")
                .expressionAttributeValues(Map.of(":title", fromS(title))));
  }

  /**
   * Reads a conversation's items whose sort keys start with that, and returns how many there were.
   */
  public int startingWith(String id, String prefix) {
    return newest(partition(id), prefix, prefix + "~", Integer.MAX_VALUE);
  }

  /** Reads one item consistently. */
  public Map<String, AttributeValue> get(String partition, String sort) {
    return client
        .getItem(
            get -> get.tableName(table).key(item(partition, sort, Map.of())).consistentRead(true))
        .item();
  }

  /** Reads the last items of a range of sort keys consistently, and returns how many there were. */
  public int newest(String partition, String low, String high, int limit) {
    return client.query(range(partition, low, high).limit(limit).build()).count();
  }

  /** Counts all of a device's reports. */
  public long countReports(String device) {
    return client.queryPaginator(range("DEVICE#" + device, "0", "9999~").build()).items().stream()
        .count();
  }

  /** Counts all of a conversation's messages. */
  public long countMessages(String id) {
    return client
        .queryPaginator(range(partition(id), "MESSAGE#", "MESSAGE#~").build())
        .items()
        .stream()
        .count();
  }

  private UpdateItemRequest.Builder moveActivity(String id, Map<String, AttributeValue> values) {
    return UpdateItemRequest.builder()
        .tableName(table)
        .key(item(partition(id), "METADATA", Map.of()))
        .updateExpression(ACTIVITY)
        .expressionAttributeValues(values);
  }

  private QueryRequest.Builder range(String partition, String low, String high) {
    return QueryRequest.builder()
        .tableName(table)
        .consistentRead(true)
        .scanIndexForward(false)
        .keyConditionExpression("PK = :partition AND SK BETWEEN :low AND :high")
        .expressionAttributeValues(
            Map.of(":partition", fromS(partition), ":low", fromS(low), ":high", fromS(high)));
  }

  private static Map<String, AttributeValue> activity(String id) {
    String now = Timestamps.millis(Instant.now());
    return new HashMap<>(
        Map.of(":now", fromS(now), ":key", fromS("LASTUPDATE#" + now + "#" + partition(id))));
  }

  private static Map<String, AttributeValue> message(String id, String position) {
    return item(
        partition(id), "MESSAGE#" + position, Map.of("text", fromS(HeadwayFeeds.MESSAGE.text())));
  }

  private static Map<String, AttributeValue> item(
      String partition, String sort, Map<String, AttributeValue> attributes) {
    Map<String, AttributeValue> item = new HashMap<>(attributes);
    item.putAll(Map.of("PK", fromS(partition), "SK", fromS(sort)));
    return item;
  }

  private static String partition(String id) {
    return "CONVERSATION#" + id;
  }
}
