package dev.headway.proof.simulation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.port.HistoryMode;
import dev.headway.port.Storage;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Reply;
import dev.headway.testbed.network.Request;
import dev.headway.testbed.servers.LocalServer;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A fresh table on a real server, on real threads, with faults under the real SDK. */
final class WireStage implements Stage, AutoCloseable {
  private final Clients clients;
  private final boolean transactions;
  private final String table = "world-" + UUID.randomUUID();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<CompletableFuture<?>> late = new ConcurrentLinkedQueue<>();
  private final Map<String, Reply> indexAnswers = new ConcurrentHashMap<>();

  WireStage(LocalServer server, boolean transactions) {
    this.clients = new Clients(server.endpoint());
    this.transactions = transactions;
  }

  @Override
  public HeadwayBuilder instance(Weather weather, InstantSource storeTime, RandomGenerator random) {
    DynamoDbClient client =
        clients.open(
            (request, next) -> {
              weather.thaw();
              Fault fault =
                  request.operation().contains("Table")
                          || request.operation().startsWith("Describe")
                      ? null
                      : weather.next();
              fault = fault == null ? pageFault(request, weather) : fault;
              Link link = fault == null ? null : link(fault, request, weather);
              if (link != null) {
                weather.struck(fault);
              }
              Reply reply = (link == null ? Link.clear() : link).exchange(request, next);
              if (link == null
                  && request.operation().equals("Query")
                  && request.json().has("IndexName")) {
                indexAnswers.putIfAbsent(request.json().toString(), reply);
              }
              weather.thaw();
              return reply;
            },
            50);
    HistoryMode mode =
        transactions && random.nextBoolean() ? HistoryMode.TRANSACTION : HistoryMode.AFTER_UPDATE;
    return Headway.builder(
        DynamoDbStorage.of(random.nextInt(3) == 0 ? Clients.withSdkRetries(client) : client, table)
            .withHistory(mode)
            .withClock(storeTime));
  }

  @Override
  public Storage storage() {
    return DynamoDbStorage.of(clients.open(Link.clear(), 1), table);
  }

  @Override
  public boolean hasTransactions() {
    return transactions;
  }

  @Override
  public void together(List<Runnable> tasks) {
    CompletableFuture.allOf(
            tasks.stream()
                .map(task -> CompletableFuture.runAsync(task, threads))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }

  @Override
  public <T> T join(CompletableFuture<T> future) {
    return future.join();
  }

  @Override
  public void sleep(Duration duration) {
    LockSupport.parkNanos(duration.toNanos());
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public Runnable backUp() {
    DynamoDbClient raw = clients.open(Link.clear(), 1);
    List<Map<String, AttributeValue>> backup = items(raw);
    return () -> {
      items(raw)
          .forEach(
              item ->
                  raw.deleteItem(
                      delete ->
                          delete
                              .tableName(table)
                              .key(Map.of("PK", item.get("PK"), "SK", item.get("SK")))));
      backup.forEach(item -> raw.putItem(put -> put.tableName(table).item(item)));
    };
  }

  private List<Map<String, AttributeValue>> items(DynamoDbClient raw) {
    return raw.scanPaginator(scan -> scan.tableName(table).consistentRead(true)).items().stream()
        .toList();
  }

  @Override
  public void quiesce() {
    late.forEach(CompletableFuture::join);
  }

  @Override
  public void close() {
    try (clients) {
      threads.shutdown();
      clients.open(Link.clear(), 1).deleteTable(request -> request.tableName(table));
    }
  }

  private Fault pageFault(Request request, Weather weather) {
    return Stream.of(Fault.EMPTY_PAGE, Fault.STALE_INDEX, Fault.SHORT_PAGE)
        .filter(fault -> link(fault, request, weather) != null && weather.strikesPage())
        .findFirst()
        .orElse(null);
  }

  /** Returns how the fault befalls this request; null if it cannot. */
  private Link link(Fault fault, Request request, Weather weather) {
    boolean query = request.operation().equals("Query");
    return switch (fault) {
      case LOST_REQUEST, OUTAGE -> Faults.loseRequest();
      case LOST_REPLY -> Faults.loseReply();
      case ERROR_AFTER_APPLYING -> Faults.failAfterApplying();
      case LATE_DELIVERY -> deliverLate(Duration.ofMillis(weather.below(400)));
      case DUPLICATE_DELIVERY -> Faults.duplicate();
      case THROTTLING -> Faults.refuse("ProvisionedThroughputExceededException");
      case TRANSACTION_CONFLICT ->
          request.operation().equals("TransactWriteItems")
              ? (sent, next) -> Reply.cancelled(List.of("TransactionConflict", "None"))
              : request.isCommit() ? Faults.refuse("TransactionConflictException") : null;
      case UNPROCESSED_ITEMS ->
          request.operation().startsWith("Batch")
              ? Faults.leaveUnprocessed(item -> weather.below(2) == 0)
              : null;
      case SHORT_PAGE ->
          query
              ? (sent, next) -> next.send(sent.with(sent.json().deepCopy().put("Limit", 1)))
              : null;
      case EMPTY_PAGE ->
          query && request.json().has("ExclusiveStartKey") ? (sent, next) -> emptyPage(sent) : null;
      case STALE_INDEX ->
          query && indexAnswers.containsKey(request.json().toString())
              ? (sent, next) -> indexAnswers.get(sent.json().toString())
              : null;
      default -> throw new AssertionError(fault);
    };
  }

  private Link deliverLate(Duration delay) {
    return (request, next) -> {
      late.add(
          CompletableFuture.runAsync(
              () -> {
                try {
                  Faults.delay(delay).exchange(request, next);
                } catch (IOException lostAfterAll) {
                  // The client has given up on this request, and a request that never arrives is
                  // fair too.
                }
              },
              threads));
      throw new IOException("injected: the request is late");
    };
  }

  private static Reply emptyPage(Request request) {
    ObjectNode page = request.json().objectNode();
    page.putArray("Items");
    return Reply.ok(page.set("LastEvaluatedKey", request.json().get("ExclusiveStartKey")));
  }
}
