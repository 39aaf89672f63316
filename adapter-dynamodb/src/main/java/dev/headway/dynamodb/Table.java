package dev.headway.dynamodb;

import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.TimeBudget;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkPlugin;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbResponse;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnValuesOnConditionCheckFailure;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** One table on one client, and the requests that every kind of item shares. */
final class Table {
  /** The most items of a BatchWriteItem. */
  static final int WRITE_BATCH = 25;

  /** The most keys of a BatchGetItem. */
  static final int READ_BATCH = 100;

  /**
   * A plugin's settings are laid over the client's, which keeps all others. Building them anew for
   * each request would take a tenth of its time.
   */
  private static final ClientOverrideConfiguration NO_RETRY =
      ClientOverrideConfiguration.builder().retryStrategy(AwsRetryStrategy.doNotRetry()).build();

  /**
   * The SDK would wait a second after throttling, with a record's whole queue behind it, and would
   * turn a plain "not applied" into an unknown outcome. Nothing depends on this taking effect.
   */
  private static final SdkPlugin ONE_ATTEMPT = config -> config.overrideConfiguration(NO_RETRY);

  final DynamoDbClient client;
  final String name;
  final TableLayout layout;
  final Billing billing;
  final Keys keys;
  final SummaryItems summaries;
  final HeadItems heads;
  final HeadUpdates updates;
  final EntryItems entries;
  final ReportItems reports;

  Table(DynamoDbClient client, String name, TableLayout layout, Billing billing) {
    this.billing = billing;
    this.client = client;
    this.name = name;
    this.layout = layout;
    this.keys = new Keys(layout);
    this.summaries = new SummaryItems(layout, keys);
    this.heads = new HeadItems(layout, summaries);
    this.updates = new HeadUpdates(layout, summaries);
    this.entries = new EntryItems(layout, keys);
    this.reports = new ReportItems(layout, keys);
  }

  /** Returns the settings of a request that is sent once and ends in time. */
  static AwsRequestOverrideConfiguration once(Duration timeout) {
    return AwsRequestOverrideConfiguration.builder()
        .apiCallTimeout(Duration.ofMillis(Math.max(1, timeout.toMillis())))
        .addPlugin(ONE_ATTEMPT)
        .build();
  }

  /** Makes a request that is safe to repeat, and throws as a port does. */
  <T> T call(Object subject, Supplier<T> request) {
    try {
      return billing.note(request.get());
    } catch (SdkException e) {
      throw failure(e).toThrow(subject);
    }
  }

  /**
   * Makes a conditional write. Returns the old item, as far as it was given, if the condition
   * failed.
   */
  Optional<Map<String, AttributeValue>> conditionally(
      Object subject, Supplier<DynamoDbResponse> write) {
    return call(
        subject,
        () -> {
          try {
            billing.note(write.get());
            return Optional.empty();
          } catch (ConditionalCheckFailedException e) {
            return Optional.of(e.item());
          }
        });
  }

  /** Puts an item, like {@link #conditionally}. */
  Optional<Map<String, AttributeValue>> put(
      Object subject, Map<String, AttributeValue> item, Expression condition, TimeBudget budget) {
    return conditionally(
        subject,
        () ->
            client.putItem(
                put ->
                    put.tableName(name)
                        .item(item)
                        .conditionExpression(condition.condition())
                        .expressionAttributeNames(condition.names())
                        .expressionAttributeValues(condition.values())
                        .returnConsumedCapacity(billing.detail())
                        .overrideConfiguration(once(budget.next()))));
  }

  Head head(RecordKey key, TimeBudget budget) {
    return heads.read(key, get(key, keys.head(key), budget));
  }

  /**
   * Makes a conditional update that is safe to repeat, and returns the head afterwards, whether or
   * not the condition held.
   */
  Head updateHead(RecordKey key, Expression expression, TimeBudget budget) {
    UpdateItemRequest request =
        update(key, expression, budget).returnValues(ReturnValue.ALL_NEW).build();
    return call(
        key,
        () -> {
          try {
            return heads.read(key, billing.note(client.updateItem(request)).attributes());
          } catch (ConditionalCheckFailedException failed) {
            return head(key, budget);
          }
        });
  }

  /** Returns the projection of an item's key. */
  String keysOnly(Expression names) {
    return names.name(layout.partitionKey()) + "," + names.name(layout.sortKey());
  }

  Failure failure(SdkException error) {
    return new Failure(error, name);
  }

  /** Returns an item by a consistent read; empty if there is none. */
  Map<String, AttributeValue> get(
      Object subject, Map<String, AttributeValue> key, TimeBudget budget) {
    return call(
            subject,
            () ->
                client.getItem(
                    get ->
                        get.tableName(name)
                            .key(key)
                            .consistentRead(true)
                            .returnConsumedCapacity(billing.detail())
                            .overrideConfiguration(once(budget.next()))))
        .item();
  }

  /** Makes the cheapest request that has a reply: a read of a key that no record can have. */
  void ping(Object subject, TimeBudget budget) {
    AttributeValue unused = AttributeValue.fromS("hw_clock");
    get(subject, Map.of(layout.partitionKey(), unused, layout.sortKey(), unused), budget);
  }

  /**
   * Returns the item of each key, in order, by consistent reads; empty where there is none. A reply
   * holds at most 16 MB and names the keys that it left out, so those are read next, as a further
   * page is. A reply that settles no key is a failure.
   */
  List<Map<String, AttributeValue>> getAll(
      Object subject, List<Map<String, AttributeValue>> wanted, TimeBudget budget) {
    if (wanted.size() == 1) {
      return List.of(get(subject, wanted.get(0), budget));
    }
    Map<Map<String, AttributeValue>, Map<String, AttributeValue>> found = new HashMap<>();
    for (List<Map<String, AttributeValue>> batch : readBatches(wanted)) {
      for (List<Map<String, AttributeValue>> left = batch; !left.isEmpty(); ) {
        List<Map<String, AttributeValue>> unprocessed =
            batchGet(subject, KeysAndAttributes.builder().keys(left), found, budget);
        if (unprocessed.size() == left.size()) {
          throw new StoreUnavailableException("a batch read was left unprocessed", null);
        }
        left = unprocessed;
      }
    }
    return wanted.stream().map(key -> found.getOrDefault(key, Map.of())).toList();
  }

  /** Returns the key and the commit id of each item that a consistent read saw, by its key. */
  Map<Map<String, AttributeValue>, Map<String, AttributeValue>> existing(
      Object subject, List<Map<String, AttributeValue>> wanted, TimeBudget budget) {
    Expression only = new Expression();
    String projection = keysOnly(only) + "," + only.name(Attribute.COMMIT);
    Map<Map<String, AttributeValue>, Map<String, AttributeValue>> found = new HashMap<>();
    for (List<Map<String, AttributeValue>> batch : readBatches(wanted)) {
      batchGet(
          subject,
          KeysAndAttributes.builder()
              .keys(batch)
              .projectionExpression(projection)
              .expressionAttributeNames(only.names()),
          found,
          budget);
    }
    return found;
  }

  /** Deletes the items of as many of these things as one batch takes, and returns the rest. */
  <T> List<T> delete(
      Object subject,
      List<T> things,
      Function<T, Map<String, AttributeValue>> key,
      TimeBudget budget) {
    return batchWrite(
        subject,
        things,
        key,
        thing ->
            WriteRequest.builder().deleteRequest(delete -> delete.key(key.apply(thing))).build(),
        budget);
  }

  /**
   * Writes as many things as one batch takes, unconditionally, and returns the others with those
   * left unprocessed.
   */
  <T> List<T> batchWrite(
      Object subject,
      List<T> things,
      Function<T, Map<String, AttributeValue>> key,
      Function<T, WriteRequest> write,
      TimeBudget budget) {
    List<T> sent = things.subList(0, Math.min(things.size(), WRITE_BATCH));
    Map<String, List<WriteRequest>> request = Map.of(name, sent.stream().map(write).toList());
    BatchWriteItemResponse response =
        call(
            subject,
            () ->
                client.batchWriteItem(
                    batch ->
                        batch
                            .requestItems(request)
                            .returnConsumedCapacity(billing.detail())
                            .overrideConfiguration(once(budget.next()))));
    // Replies are read whatever they call the table, which may have been named by its ARN.
    Set<Map<String, AttributeValue>> left =
        response.unprocessedItems().values().stream()
            .flatMap(List::stream)
            .map(
                each ->
                    keys.of(
                        each.putRequest() != null
                            ? each.putRequest().item()
                            : each.deleteRequest().key()))
            .collect(Collectors.toSet());
    return Stream.concat(
            sent.stream().filter(thing -> !left.isEmpty() && left.contains(key.apply(thing))),
            things.stream().skip(sent.size()))
        .toList();
  }

  /** Returns a conditional update of a head that gives the old item back if its condition fails. */
  UpdateItemRequest.Builder update(RecordKey key, Expression expression, TimeBudget budget) {
    return UpdateItemRequest.builder()
        .tableName(name)
        .key(keys.head(key))
        .updateExpression(expression.update())
        .conditionExpression(expression.condition())
        .expressionAttributeNames(expression.names())
        .expressionAttributeValues(expression.values())
        .returnConsumedCapacity(billing.detail())
        .returnValuesOnConditionCheckFailure(ReturnValuesOnConditionCheckFailure.ALL_OLD)
        .overrideConfiguration(once(budget.next()));
  }

  private static <T> List<List<T>> readBatches(List<T> all) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + READ_BATCH)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + READ_BATCH)))
        .toList();
  }

  private List<Map<String, AttributeValue>> batchGet(
      Object subject,
      KeysAndAttributes.Builder wanted,
      Map<Map<String, AttributeValue>, Map<String, AttributeValue>> found,
      TimeBudget budget) {
    Map<String, KeysAndAttributes> request = Map.of(name, wanted.consistentRead(true).build());
    BatchGetItemResponse response =
        call(
            subject,
            () ->
                client.batchGetItem(
                    batch ->
                        batch
                            .requestItems(request)
                            .returnConsumedCapacity(billing.detail())
                            .overrideConfiguration(once(budget.next()))));
    response
        .responses()
        .values()
        .forEach(items -> items.forEach(item -> found.put(keys.of(item), item)));
    return response.unprocessedKeys().values().stream()
        .flatMap(left -> left.keys().stream())
        .toList();
  }
}
