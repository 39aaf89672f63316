package dev.headway.dynamodb;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.contract.Wallet;
import dev.headway.conversations.Inbox;
import dev.headway.events.Event;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.timelines.Timeline;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The requests that reads and reports take. */
class RequestCountTest {
  private final TestTable table = TestTable.create(Setup.DYNALITE_AFTER_UPDATE);
  private final AtomicLong millis = new AtomicLong();
  private final Headway headway =
      table.open(
          Headway.builder(
              table
                  .storage(table.client)
                  .withClock(() -> Instant.ofEpochMilli(millis.incrementAndGet()))));

  @AfterEach
  void close() {
    table.close();
  }

  @Test
  void aReportItsLatestAndAsOfAreOneRequestEach() {
    Timeline<String> devices = headway.timeline("DEVICE", String.class);
    Queue<String> limits = new ConcurrentLinkedQueue<>();
    devices.record("d1", "first");
    table.put("DEVICE#d1", "METADATA", Map.of());

    assertThat(requests(() -> devices.record("d1", "second"))).isEqualTo(Map.of("PutItem", 1L));
    table.network =
        (request, next) -> {
          limits.add(request.json().get("Limit") + " " + request.json().get("ScanIndexForward"));
          return next.send(request);
        };
    assertThat(requests(() -> devices.latest("d1"))).isEqualTo(Map.of("Query", 1L));
    assertThat(requests(() -> devices.asOf("d1", Instant.ofEpochMilli(1))))
        .isEqualTo(Map.of("Query", 1L));
    assertThat(limits).containsExactly("1 false", "1 false");
  }

  @ParameterizedTest
  @CsvSource({"post,2,2", "edit,2,6", "artifact,1,8", "rename,2,2"})
  void aConversationsWritesCostWhatTheManualSays(String write, long requests, long units) {
    try (TestTable moto = TestTable.create(Setup.MOTO_AFTER_UPDATE)) {
      Headway instance = moto.open();
      Inbox<String> inbox = instance.conversations(String.class).of("ann");
      Map<String, Runnable> writes =
          Map.of(
              "post", () -> inbox.post("c1", "hello"),
              "edit", () -> inbox.edit("c1", 1, text -> text + "!"),
              "artifact", () -> inbox.artifacts("c1", String.class).put("plan", "draft"),
              "rename", () -> inbox.rename("c1", UUID.randomUUID().toString()));
      inbox.start("c1", "");
      inbox.post("c1", "hello");
      writes.get(write).run();

      assertThat(
              moto.requests(instance, writes.get(write)).values().stream()
                  .mapToLong(count -> count)
                  .sum())
          .isEqualTo(requests);
      assertThat(moto.meter.writeUnits()).isEqualTo(units);
    }
  }

  @Test
  void aLongHistoryCostsWhatAShortOneDoesAndAsOfItsLogarithm() {
    Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
    Map<Integer, List<Map<String, Long>>> costs = new HashMap<>();
    for (int length : List.of(10, 4096)) {
      String id = "w" + length;
      wallets.create(id, Wallet.of(0));
      IntStream.range(2, length)
          .mapToObj(i -> wallets.async().update(id, deposit(1)))
          .toList()
          .forEach(CompletableFuture::join);
      costs.put(
          length,
          Stream.<Runnable>of(
                  () -> wallets.update(id, deposit(1)),
                  () -> wallets.get(id),
                  () -> wallets.history(id).page(5))
              .map(this::requests)
              .toList());
    }
    Instant time = wallets.version("w4096", 1234).orElseThrow().time();

    assertThat(costs.get(4096)).isEqualTo(costs.get(10));
    assertThat(
            requests(
                    () ->
                        assertThat(wallets.asOf("w4096", time).map(Version::number))
                            .contains(1234L))
                .get("GetItem"))
        .isLessThanOrEqualTo(12 + 2);
  }

  private Map<String, Long> requests(Runnable operation) {
    return table.requests(headway, operation);
  }

  @Test
  void aListenerHearsWhatEachRequestIsBilled() throws InterruptedException {
    BlockingQueue<Event> billed = new LinkedBlockingQueue<>();
    Records<Wallet> wallets =
        table
            .open(
                Headway.builder(table.storage(table.raw))
                    .listener(
                        event -> {
                          if (event instanceof Event.CapacityConsumed) {
                            billed.add(event);
                          }
                        }))
            .records("WALLET", Wallet.class);

    wallets.create("w1", new Wallet("x".repeat(1500), 0));
    assertThat(billed.take()).isEqualTo(new Event.CapacityConsumed(1, 0));
    assertThat(List.of(billed.take(), billed.take()))
        .containsOnly(new Event.CapacityConsumed(0, 2));
    assertThat(wallets.get("w1")).isPresent();
    assertThat(billed.take()).isEqualTo(new Event.CapacityConsumed(1, 0));
  }
}
