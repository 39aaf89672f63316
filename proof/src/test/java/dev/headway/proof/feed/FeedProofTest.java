package dev.headway.proof.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.checks.ScanOptions;
import dev.headway.conversations.Inbox;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.proof.ChildJvm;
import dev.headway.proof.Pass;
import dev.headway.records.Version;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Writes of every kind on moto, followed by a consumer that is killed again and again. */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class FeedProofTest {
  private static final int WRITERS = 3;

  private final int writes = Pass.size(360, 10_020);
  private final int kills = Pass.size(2, 20);
  private final Map<String, LongAdder> made = new ConcurrentSkipListMap<>();

  /** For each record, report or conversation, the highest number that was delivered. */
  private final Map<String, Long> delivered = new HashMap<>();

  private long deliveries;

  @Test
  void changesArriveInOrderAndTheirProjectionEqualsTheTable() throws Exception {
    try (LocalServer moto = LocalServer.moto();
        LocalServer dynalite = LocalServer.dynalite();
        Clients clients = new Clients(moto.endpoint());
        Clients other = new Clients(dynalite.endpoint());
        Headway reader =
            Headway.builder(
                    DynamoDbStorage.of(clients.open(Link.clear(), 8), Source.TABLE)
                        .withStream(clients.streams(Link.clear()))
                        .ensureTable())
                .timeout(Duration.ofMinutes(2))
                .build()) {
      Projection projection = Projection.open(other);
      CompletableFuture<Void> writing =
          CompletableFuture.allOf(
              IntStream.range(0, WRITERS)
                  .mapToObj(
                      seed ->
                          CompletableFuture.runAsync(
                              () ->
                                  new Writer(clients, seed, Pass.size(3, 25), made)
                                      .write(writes / WRITERS),
                              work -> new Thread(work).start()))
                  .toArray(CompletableFuture<?>[]::new));

      for (int run = 0; run <= kills; run++) {
        Process consumer =
            ChildJvm.of(
                    ConsumerProcess.class,
                    moto.endpoint().toString(),
                    dynalite.endpoint().toString(),
                    "" + run)
                .redirectError(
                    ProcessBuilder.Redirect.appendTo(new File("target/feed-consumer.log")))
                .start();
        try {
          if (run == kills) {
            var unused = writing.whenComplete((result, failure) -> closeInput(consumer));
          }
          read(
              consumer,
              run == kills
                  ? Long.MAX_VALUE
                  : deliveries + 1 + new Random(run).nextInt(writes / kills / 2));
          assertThat(consumer.waitFor()).isEqualTo(run == kills ? 0 : ChildJvm.KILLED);
        } finally {
          consumer.destroyForcibly();
        }
      }
      writing.join();

      long changes = compare(Source.on(reader), projection);
      System.out.printf(
          "%,d writes, %d consumers killed, %,d changes applied once each, %,d deliveries of versions, reports and posts; 0 violations%n%s%n",
          writes, kills, changes, deliveries, made);
      assertThat(made).hasSizeGreaterThanOrEqualTo(Pass.size(17, 19));
    }
  }

  /** Checks the order of first deliveries, and kills the consumer after that many in all. */
  private void read(Process consumer, long killAt) {
    consumer
        .inputReader()
        .lines()
        .forEach(
            line -> {
              String[] parts = line.split(" ", 2);
              long number = Long.parseLong(parts[1]);
              assertThat(number)
                  .as("the number of %s", parts[0])
                  .isLessThanOrEqualTo(delivered.getOrDefault(parts[0], 0L) + 1);
              delivered.merge(parts[0], number, Math::max);
              if (++deliveries == killAt) {
                consumer.toHandle().destroyForcibly();
              }
            });
  }

  /** Returns how many changes the projection has taken. */
  private long compare(Source source, Projection projection) {
    ScanOptions quickly =
        ScanOptions.defaults().withItemsPerSecond(1_000_000).withReadUnitsPerSecond(1_000_000);
    Map<String, Projection.Copy> copies =
        projection.copies().all(quickly).stream()
            .collect(Collectors.toMap(Version::id, Version::state));
    Map.of("WALLET", source.wallets(), "BRIEF", source.brief())
        .forEach(
            (type, records) -> {
              Map<String, Projection.Copy> expected = new HashMap<>();
              records.allVersions(quickly).stream()
                  .forEach(
                      version ->
                          expected.put(
                              type + "#" + version.id(),
                              new Projection.Copy(
                                  version.number(),
                                  version.status() == Version.Status.LIVE
                                      ? Map.of("balance", "" + version.state().balance())
                                      : Map.of())));
              assertThat(ofType(copies, type)).isNotEmpty().isEqualTo(expected);
            });
    assertThat(
            ofType(copies, "DEVICE").entrySet().stream()
                .flatMap(
                    copy ->
                        copy.getValue().values().values().stream()
                            .map(state -> copy.getKey() + " " + state)))
        .containsExactlyInAnyOrderElementsOf(
            source.devices().allReports(quickly).stream()
                .map(report -> "DEVICE#" + report.id() + " " + report.state())
                .toList());
    Inbox<String> inbox = source.conversations().of("ann");
    Map<String, Map<String, String>> messages = new HashMap<>();
    inbox.recent().stream()
        .forEach(
            chat ->
                inbox.messages(chat.id()).stream()
                    .forEach(
                        message ->
                            messages
                                .computeIfAbsent("CONVERSATION#" + chat.id(), id -> new HashMap<>())
                                .put("" + message.number(), Projection.describe(message))));
    assertThat(
            ofType(copies, "CONVERSATION").entrySet().stream()
                .filter(copy -> !copy.getValue().values().isEmpty())
                .collect(Collectors.toMap(Map.Entry::getKey, copy -> copy.getValue().values())))
        .isEqualTo(messages);
    return copies.values().stream().mapToLong(Projection.Copy::changes).sum();
  }

  private static Map<String, Projection.Copy> ofType(
      Map<String, Projection.Copy> copies, String type) {
    return copies.entrySet().stream()
        .filter(copy -> copy.getKey().startsWith(type + "#"))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static void closeInput(Process process) {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
