package dev.headway.kinesis;

import dev.headway.Headway;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.feed.Subscription;
import dev.headway.records.Records;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/** A fresh table with a stream, and a counter in it. */
abstract class KinesisFixture {
  private static LocalServer server;

  final Clients clients = new Clients(server.endpoint());
  final DynamoDbStreamsClient streams = clients.streams(Link.clear());
  final DynamoDbStorage storage =
      DynamoDbStorage.of(clients.open(Link.clear(), 4), "t" + UUID.randomUUID())
          .withStream(streams)
          .ensureTable();
  final Headway headway = Headway.on(storage);
  final Records<Long> counts = headway.records("COUNT", Long.class);
  final List<Long> seen = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void start() {
    server = LocalServer.moto();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @AfterEach
  void close() {
    headway.close();
    clients.close();
  }

  void write(int versions) {
    IntStream.range(0, versions)
        .forEach(i -> counts.createOrUpdate("c", before -> before.orElse(0L) + 1));
    headway.flush();
  }

  /** Returns a subscription that fails so many times on version 2. */
  Subscription failingAtTheSecond(int times) {
    AtomicInteger left = new AtomicInteger(times);
    return counts.onChange(
        change -> {
          if (change.version().number() == 2 && left.getAndDecrement() > 0) {
            throw new IOException("no queue");
          }
          seen.add(change.after().orElseThrow());
        });
  }
}
