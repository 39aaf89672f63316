package dev.headway.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A fleet of single-threaded instances sells one record's stock, on a real server that loses
 * replies.
 */
class StockTest {
  private static final int UNITS = 1000;
  private static final int SELLERS = 32;
  private static final int TRIES = 50;
  private static final int RESTOCKS = 10;
  private static final int RESTOCKED = 20;
  private static final String TABLE = "stock";

  /** What a seller was told, and the versions that were current before and after its call. */
  private record Sale(long before, Outcome<Long, OutOfBounds> outcome, long after) {}

  private final AtomicLong highestTold = new AtomicLong(1);
  private final Queue<Sale> sales = new ConcurrentLinkedQueue<>();
  private final Queue<Long> restocks = new ConcurrentLinkedQueue<>();

  @Test
  void noneIsOversoldNoneIsRefusedWhileStockIsLeftAndTheRestockerGetsItsTurns() {
    try (LocalServer server = LocalServer.dynalite();
        Clients clients = new Clients(server.endpoint());
        Headway reader = open(clients, Link.clear())) {
      reader.ensureTable();
      Records<Long> stock = reader.records("STOCK", Long.class);
      stock.create("s", (long) UNITS);
      reader.flush();
      Random random = new Random(1);
      Link lossy =
          Faults.loseReply().onlyIf(request -> request.writes() && random.nextInt(50) == 0);

      List<Headway> fleet = Stream.generate(() -> open(clients, lossy)).limit(SELLERS + 1).toList();
      CompletableFuture.allOf(
              IntStream.rangeClosed(0, SELLERS)
                  .mapToObj(
                      index ->
                          CompletableFuture.runAsync(
                              () -> {
                                try (Headway instance = fleet.get(index)) {
                                  if (index == 0) {
                                    restock(instance.records("STOCK", Long.class));
                                  } else {
                                    sell(instance.records("STOCK", Long.class));
                                  }
                                }
                              },
                              task -> new Thread(task).start()))
                  .toArray(CompletableFuture<?>[]::new))
          .join();

      check(stock.history("s").stream().map(Version::state).toList());
      assertThat(stock.audit("s")).isEmpty();
    }
  }

  private void check(List<Long> history) {
    List<Long> sold =
        sales.stream()
            .map(Sale::outcome)
            .filter(Outcome.Written.class::isInstance)
            .map(outcome -> ((Outcome.Written<Long, OutOfBounds>) outcome).version())
            .map(
                version -> {
                  assertThat(
                          List.of(
                              history.get((int) version.number() - 2) - 1,
                              history.get((int) version.number() - 1)))
                      .containsOnly(version.state());
                  return version.number();
                })
            .toList();
    assertThat(sales).hasSize(SELLERS * TRIES);
    assertThat(sold).doesNotHaveDuplicates().hasSizeBetween(UNITS, UNITS + RESTOCKS * RESTOCKED);
    assertThat(history)
        .hasSize(1 + sold.size() + RESTOCKS)
        .allMatch(left -> left >= 0)
        .endsWith((long) UNITS + RESTOCKS * RESTOCKED - sold.size());
    // A version that was current during a call can have been told to its writer only later: one for
    // each instance.
    assertThat(sales)
        .filteredOn(sale -> sale.outcome instanceof Outcome.Refused)
        .isNotEmpty()
        .allMatch(
            sale ->
                history
                    .subList(
                        (int) sale.before - 1,
                        (int) Math.min(history.size(), sale.after + SELLERS + 1))
                    .contains(0L));
    assertThat(history.subList(0, restocks.element().intValue()))
        .as("the first update lands while adds are still landing")
        .doesNotContain(0L);
  }

  private void sell(Records<Long> stock) {
    Amounts<Long> one = stock.counter("value", Bounds.atLeast(0)).by(-1);
    for (int i = 0; i < TRIES; i++) {
      long before = highestTold.get();
      Outcome<Long, OutOfBounds> outcome = stock.add("s", one);
      if (outcome instanceof Outcome.Written<Long, OutOfBounds> written) {
        highestTold.accumulateAndGet(written.version().number(), Math::max);
      }
      sales.add(new Sale(before, outcome, highestTold.get()));
    }
  }

  private void restock(Records<Long> stock) {
    for (int i = 0; i < RESTOCKS; i++) {
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      long number = stock.update("s", left -> left + RESTOCKED).number();
      highestTold.accumulateAndGet(number, Math::max);
      restocks.add(number);
    }
  }

  private static Headway open(Clients clients, Link network) {
    return Headway.builder(DynamoDbStorage.of(clients.open(network, 8), TABLE))
        .timeout(Duration.ofSeconds(60))
        .build();
  }
}
