package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.contract.Wallet;
import dev.headway.port.HistoryMode;
import dev.headway.port.Storage;
import dev.headway.records.Records;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Meter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/** A fresh table, with a network that a test can break and a direct client that it cannot. */
final class TestTable implements AutoCloseable {
  final String name = "headway-test-" + UUID.randomUUID();
  final Meter meter = new Meter();
  final DynamoDbClient raw;
  final DynamoDbClient client;
  volatile Link network = Link.clear();

  private final HistoryMode mode;
  final Clients clients;
  private final List<Headway> instances = new ArrayList<>();

  /** Only names the table; {@link #create} also creates it. */
  TestTable(Setup setup) {
    mode = setup.mode;
    clients = new Clients(setup.server.endpoint());
    raw = clients.open(meter::noteIndexes, 50);
    Link breakable = (request, next) -> network.exchange(request, next);
    client = clients.open(breakable.then(meter), 50);
  }

  static TestTable create(Setup setup) {
    TestTable table = new TestTable(setup);
    table.storage(table.raw).ensureTable();
    return table;
  }

  DynamoDbStorage storage(DynamoDbClient through) {
    return DynamoDbStorage.of(through, name).withHistory(mode);
  }

  /** Returns the requests of an operation, its background writes included. */
  Map<String, Long> requests(Headway headway, Runnable operation) {
    headway.flush();
    meter.reset();
    operation.run();
    headway.flush();
    return meter.requests();
  }

  Headway open(Storage storage) {
    return open(Headway.builder(storage));
  }

  Headway open(HeadwayBuilder builder) {
    Headway headway = builder.timeout(Duration.ofSeconds(30)).build();
    instances.add(headway);
    return headway;
  }

  /** Returns an instance behind the breakable network. */
  Headway open() {
    return open(storage(client));
  }

  Records<Wallet> wallets(DynamoDbClient through) {
    return open(storage(through)).records("WALLET", Wallet.class);
  }

  /** Returns a client of the streams behind the breakable network. */
  DynamoDbStreamsClient streams() {
    Link breakable = (request, next) -> network.exchange(request, next);
    return clients.streams(breakable.then(meter));
  }

  DynamoDbClient resending() {
    return Clients.withSdkRetries(client);
  }

  Map<String, AttributeValue> get(String partition, String sort) {
    return raw.getItem(get -> get.tableName(name).key(key(partition, sort)).consistentRead(true))
        .item();
  }

  void put(String partition, String sort, Map<String, AttributeValue> attributes) {
    Map<String, AttributeValue> item = new HashMap<>(attributes);
    item.putAll(key(partition, sort));
    raw.putItem(put -> put.tableName(name).item(item));
  }

  /** Sets one attribute, as other code would. */
  void set(String partition, String sort, String attribute, AttributeValue value) {
    raw.updateItem(
        update ->
            update
                .tableName(name)
                .key(key(partition, sort))
                .updateExpression("SET #a = :v")
                .expressionAttributeNames(Map.of("#a", attribute))
                .expressionAttributeValues(Map.of(":v", value)));
  }

  void delete(String partition, String sort) {
    raw.deleteItem(delete -> delete.tableName(name).key(key(partition, sort)));
  }

  List<Map<String, AttributeValue>> scan() {
    return raw.scanPaginator(scan -> scan.tableName(name).consistentRead(true)).items().stream()
        .toList();
  }

  List<String> sortKeys(String partition) {
    return scan().stream()
        .filter(item -> item.get("PK").s().equals(partition))
        .map(item -> item.get("SK").s())
        .sorted()
        .toList();
  }

  @Override
  public void close() {
    network = Link.clear();
    try (clients) {
      instances.forEach(Headway::close);
      raw.deleteTable(delete -> delete.tableName(name));
    } catch (ResourceNotFoundException neverCreated) {
      assertThat(meter.writeUnits()).isZero();
    }
  }

  private static Map<String, AttributeValue> key(String partition, String sort) {
    return Map.of("PK", AttributeValue.fromS(partition), "SK", AttributeValue.fromS(sort));
  }
}
