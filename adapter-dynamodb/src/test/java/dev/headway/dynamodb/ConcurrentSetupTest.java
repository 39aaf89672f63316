package dev.headway.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.port.IndexRef;
import dev.headway.port.Needs;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Reply;
import dev.headway.testbed.network.Request;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexUpdate;

/**
 * What {@code ensureTable()} meets when other processes work on the table too. Its waits take no
 * real time.
 */
class ConcurrentSetupTest {
  private static final IndexRef INDEX = new IndexRef("GSI2", "GSI2PK", "GSI2SK");
  private static final Needs NEEDS = new Needs(Map.of(INDEX, false), false, false, true);

  private final TestTable table = new TestTable(Setup.MOTO_AFTER_UPDATE);
  private final AtomicLong nanos = new AtomicLong();

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void fiftyProcessesStartAtOnce() {
    // DynamoDB takes the first of each change and refuses the rest, and throttles descriptions of
    // the TTL.
    Set<String> made = new HashSet<>();
    Link strict =
        (request, next) -> {
          synchronized (made) {
            return made.add(request.operation())
                ? next.send(request)
                : switch (request.operation()) {
                  case "CreateTable", "UpdateTable" -> Reply.error(400, "ResourceInUseException");
                  case "UpdateTimeToLive" ->
                      Reply.error(400, "ValidationException", "TimeToLive is already enabled");
                  default -> next.send(request);
                };
          }
        };
    table.network =
        Faults.refuse("ThrottlingException")
            .onlyIf(Faults.first(100, is("DescribeTimeToLive")))
            .then(strict);

    IntStream.range(0, 50)
        .mapToObj(
            process ->
                CompletableFuture.runAsync(
                    () -> table.storage(table.client).prepare(NEEDS),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(table.meter.requests())
        .containsEntry("CreateTable", 1L)
        .containsEntry("UpdateTimeToLive", 1L);
    assertReady();
  }

  @ParameterizedTest
  @CsvSource({
    "DescribeTable,400,ThrottlingException",
    "DescribeTable,500,InternalServerError",
    "CreateTable,400,ThrottlingException",
    "CreateTable,400,LimitExceededException",
    "CreateTable,400,ResourceInUseException",
    "DescribeTimeToLive,400,ThrottlingException",
    "DescribeTimeToLive,400,ResourceNotFoundException",
    "UpdateTimeToLive,400,ThrottlingException",
    "UpdateTimeToLive,400,ResourceInUseException",
    "UpdateTimeToLive,400,LimitExceededException",
    "UpdateTable,400,ThrottlingException",
    "UpdateTable,400,ResourceInUseException",
    "UpdateTable,400,LimitExceededException",
    "UpdateTable,500,InternalServerError"
  })
  void aRefusalThatPassesIsWaitedOut(String operation, int status, String code) {
    if (operation.equals("UpdateTable")) {
      table.storage(table.raw).ensureTable();
    }
    AtomicInteger refused = new AtomicInteger();
    Link refuse =
        (request, next) -> {
          refused.incrementAndGet();
          return Reply.error(status, code);
        };
    table.network = refuse.onlyIf(Faults.first(10, is(operation)));

    ensure();

    assertThat(refused).hasValue(10);
    assertReady();
  }

  @ParameterizedTest
  @CsvSource({
    "UpdateTimeToLive,TimeToLive is already enabled",
    "UpdateTimeToLive,Time to live has been modified multiple times within a fixed interval",
    "UpdateTable,Attempting to create an index which already exists"
  })
  void aChangeThatAnotherProcessMadeFirstIsAcceptedOnceItShows(String operation, String message) {
    table.storage(table.raw).ensureTable();
    AtomicInteger tries = new AtomicInteger();
    Link overtaken =
        (request, next) -> {
          if (tries.incrementAndGet() == 3) {
            next.send(request);
          }
          return Reply.error(400, "ValidationException", message);
        };
    table.network = overtaken.onlyIf(is(operation));

    ensure();

    assertThat(tries).hasValue(3);
    assertReady();
  }

  @Test
  void anIndexThatIsBeingDeletedIsWaitedForAndMadeAgain() {
    ensure();
    table.raw.updateTable(
        update ->
            update
                .tableName(table.name)
                .globalSecondaryIndexUpdates(
                    GlobalSecondaryIndexUpdate.builder()
                        .delete(delete -> delete.indexName("GSI2"))
                        .build()));
    table.network =
        described(
            3,
            found ->
                found
                    .withArray("GlobalSecondaryIndexes")
                    .addObject()
                    .put("IndexName", "GSI2")
                    .put("IndexStatus", "DELETING"));
    table.meter.reset();

    ensure();

    assertThat(table.meter.requests())
        .isEqualTo(Map.of("DescribeTable", 5L, "DescribeTimeToLive", 1L, "UpdateTable", 1L));
    assertReady();
  }

  @Test
  void aTableThatIsBeingDeletedIsWaitedForAndMadeAgain() {
    ensure();
    table.network =
        described(
            1,
            found -> {
              found.put("TableStatus", "DELETING");
              table.raw.deleteTable(delete -> delete.tableName(table.name));
            });

    ensure();

    assertReady();
  }

  @Test
  void anArchivedTableIsRefused() {
    ensure();
    table.network = described(1, found -> found.put("TableStatus", "ARCHIVED"));

    assertThatThrownBy(this::ensure)
        .isInstanceOf(StoreRejectedException.class)
        .hasMessageContaining("ARCHIVED");
  }

  @Test
  void anIndexThatAnotherProcessAddsWithOtherKeysIsAMismatch() {
    table.storage(table.raw).ensureTable();
    Link rival =
        (request, next) -> {
          table
              .storage(table.raw)
              .prepare(
                  new Needs(Map.of(new IndexRef("GSI2", "a", "b"), false), false, false, false));
          return Reply.error(400, "ResourceInUseException");
        };
    table.network = rival.onlyIf(is("UpdateTable"));

    assertThatThrownBy(this::ensure)
        .isInstanceOf(LayoutMismatchException.class)
        .hasMessageContaining("GSI2 is a, not GSI2PK");
  }

  @ParameterizedTest
  @CsvSource({
    "DescribeTable,400,AccessDeniedException,0,StoreRejectedException",
    "UpdateTimeToLive,400,AccessDeniedException,0,StoreRejectedException",
    "UpdateTimeToLive,400,ValidationException,5,StoreRejectedException",
    "DescribeTable,503,ServiceUnavailable,20,DeadlineExceededException",
    "CreateTable,400,LimitExceededException,600,DeadlineExceededException"
  })
  void aRefusalThatLastsEndsTheWait(
      String operation, int status, String code, long seconds, String thrown) {
    Link refuse = (request, next) -> Reply.error(status, code, code);
    // A step that creates nothing needs no server, which keeps hundreds of them quick.
    Link absent =
        Faults.refuse("ResourceNotFoundException")
            .onlyIf(request -> operation.equals("CreateTable"));
    table.network = refuse.onlyIf(is(operation)).then(absent);

    Throwable error = catchThrowable(this::ensure);

    assertThat(error.getClass().getSimpleName()).isEqualTo(thrown);
    assertThat(error).hasMessageContainingAll(table.name, code);
    assertThat(Duration.ofNanos(nanos.get()).toSeconds()).isBetween(seconds, seconds + 3);
  }

  private void ensure() {
    new TableSetup(
            new Table(table.client, table.name, TableLayout.defaults(), new Billing(null)),
            NEEDS,
            false)
        .ensure(new SetupRetry(nanos::get, nanos::addAndGet));
  }

  /** A table that is ready costs two reads and no change. */
  private void assertReady() {
    table.network = Link.clear();
    table.meter.reset();
    ensure();
    assertThat(table.meter.requests())
        .isEqualTo(Map.of("DescribeTable", 1L, "DescribeTimeToLive", 1L));
  }

  private static Link described(int times, Consumer<ObjectNode> change) {
    Link changed =
        (request, next) -> {
          Reply reply = next.send(request);
          ObjectNode body = reply.json();
          change.accept(body.withObject("/Table"));
          return reply.with(body);
        };
    return changed.onlyIf(Faults.first(times, is("DescribeTable")));
  }

  private static Predicate<Request> is(String operation) {
    return request -> request.operation().equals(operation);
  }
}
