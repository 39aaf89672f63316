package dev.headway.chatmemory.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.chatmemory.MemoryKey;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Meter;
import dev.headway.testbed.servers.LocalServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a turn of two 200-byte messages costs on DynamoDB, through the framework's real client. */
public abstract class CostContract<M> {
  protected static final String SYSTEM = "You are a travel agent. ".repeat(8);
  // Characters of two bytes give the longest preview.
  protected static final String QUESTION = "é".repeat(100);
  protected static final String ANSWER = "ü".repeat(100);
  protected static final MemoryKey KEY =
      new MemoryKey(new UUID(1, 1).toString(), new UUID(2, 2).toString());

  private static LocalServer server;

  private final Kit<M> kit;
  private final String table = "chat-" + UUID.randomUUID();
  private final Meter meter = new Meter();
  private final List<String> awaited = new CopyOnWriteArrayList<>();
  private final List<Headway> open = new ArrayList<>();
  private final Clients clients = new Clients(server.endpoint());

  protected CostContract(Kit<M> kit) {
    this.kit = kit;
  }

  /** Returns what makes one turn on a new memory with the default window. */
  protected abstract Runnable client(Headway headway);

  @BeforeAll
  static void startServer() {
    server = LocalServer.dynalite();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @AfterEach
  void close() {
    open.forEach(Headway::close);
    clients.close();
  }

  @Test
  void aTurnCostsTheSameAtAnyLength() {
    Headway headway = headway();
    Memory<M> memory = kit.memory(headway, 20);
    headway.ensureTable();
    List<Runnable> two = List.of(client(started()), client(started()));
    memory.add(KEY, List.of(kit.system(SYSTEM)));

    IntStream.range(0, 4).forEach(turn -> two.get(0).run());
    checkTurns(memory, two, 9);

    for (int filled = 17; filled < 977; filled += 6) {
      memory.add(KEY, kit.turns(1, 3));
    }
    IntStream.range(0, 11).forEach(turn -> two.get(0).run());
    checkTurns(memory, two, 999);
    assertThat(memory.get(KEY)).contains(kit.system(SYSTEM)).hasSizeGreaterThan(18);
  }

  private void checkTurns(Memory<M> memory, List<Runnable> two, long messages) {
    assertThat(memory.transcripts().find(KEY).orElseThrow().messageCount()).isEqualTo(messages);
    check(messages + " warm", two.get(0));
    check(messages + " on the other instance", two.get(1));
    check(messages + " back on the first", two.get(0));
    check(messages + " on a new instance", client(started()));
  }

  private void check(String turn, Runnable client) {
    open.forEach(Headway::flush);
    meter.reset();
    awaited.clear();
    client.run();
    List<String> requests = List.copyOf(awaited);
    open.forEach(Headway::flush);

    assertThat(requests).as("requests after " + turn).hasSizeBetween(3, 5);
    assertThat(meter.indexWriteUnits()).as("index units after " + turn).isPositive();
    assertThat(meter.writeUnits() + meter.indexWriteUnits())
        .as("units after " + turn)
        .isLessThanOrEqualTo(12);
  }

  /** Returns an instance that has made the checks of its first call. */
  private Headway started() {
    Headway headway = headway();
    kit.memory(headway, 20).add(new MemoryKey("other", "other"), kit.turns(1, 1));
    return headway;
  }

  private Headway headway() {
    Link notes =
        (request, next) -> {
          // The item of a message that the head carries is written in the background.
          if (!request.operation().equals("BatchWriteItem")
              && !request.operation().equals("PutItem")) {
            awaited.add(request.operation());
          }
          return next.send(request);
        };
    Headway headway =
        Headway.builder(DynamoDbStorage.of(clients.open(notes.then(meter), 10), table))
            .timeout(Duration.ofSeconds(30))
            .build();
    open.add(headway);
    return headway;
  }
}
