package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.contract.Gate;
import dev.headway.port.RecordLockedException;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.TimeBudget;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Reply;
import dev.headway.testbed.network.Request;
import dev.headway.testbed.network.TransactionLocks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;

/** What the port says of a request that meets a transaction. */
class TransactionLockTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final TestTable server = TestTable.create(Setup.MOTO_TRANSACTION);
  private final Table table =
      new Table(server.client, server.name, TableLayout.defaults(), new Billing(null));

  @AfterEach
  void close() {
    server.close();
  }

  @Test
  void writesToALockedItemAreRejectedAndOthersPass() {
    TransactionLocks locks = new TransactionLocks(Duration.ofMillis(2), 0.8);
    Gate gate = new Gate();
    Link paused =
        (request, next) -> {
          gate.pass(() -> request);
          return next.send(request);
        };
    server.network = locks.then(paused.onlyIf(Faults.first(1, Request::isCommit)));
    var holder = CompletableFuture.runAsync(() -> transact("a", "b"));
    gate.awaitArrival();

    assertThatThrownBy(() -> put("a")).isInstanceOf(RecordLockedException.class);
    assertThatThrownBy(() -> transact("c", "b")).isInstanceOf(RecordLockedException.class);
    assertThat(
            table.delete(
                "test", List.of("b", "d"), TransactionLockTest::key, new TimeBudget(TIMEOUT)))
        .containsExactly("b");
    assertThat(table.get("test", key("a"), new TimeBudget(TIMEOUT))).isEmpty();
    put("c");
    gate.open();
    holder.join();
    put("a");

    assertThat(locks.rejections()).isEqualTo(3);
    assertThat(server.meter.requests())
        .isEqualTo(
            Map.of("TransactWriteItems", 1L, "PutItem", 2L, "BatchWriteItem", 1L, "GetItem", 1L));
  }

  @Test
  void throttlingIsNotALock() {
    for (Reply reply :
        List.of(
            Reply.cancelled(List.of("TransactionConflict", "ThrottlingError")),
            Reply.cancelled(List.of("None", "ProvisionedThroughputExceeded")),
            Reply.error(400, "ThrottlingException"))) {
      server.network = (request, next) -> reply;

      assertThatThrownBy(() -> transact("a", "b"))
          .isExactlyInstanceOf(StoreUnavailableException.class);
    }
  }

  private void put(String id) {
    table.call(id, () -> table.client.putItem(put -> put.tableName(table.name).item(key(id))));
  }

  private void transact(String... ids) {
    List<TransactWriteItem> puts =
        Stream.of(ids)
            .map(
                id ->
                    TransactWriteItem.builder()
                        .put(put -> put.tableName(table.name).item(key(id)))
                        .build())
            .toList();
    table.call(
        "test",
        () ->
            table.client.transactWriteItems(
                request -> request.transactItems(puts).overrideConfiguration(Table.once(TIMEOUT))));
  }

  private static Map<String, AttributeValue> key(String id) {
    return Map.of("PK", AttributeValue.fromS(id), "SK", AttributeValue.fromS("item"));
  }
}
