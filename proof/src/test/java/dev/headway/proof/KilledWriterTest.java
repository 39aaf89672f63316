package dev.headway.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.checks.Finding;
import dev.headway.contract.Wallet;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Real writer JVMs, killed with SIGKILL at random moments. */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class KilledWriterTest {
  private static final String TABLE = "killed";
  private static final int SIDE_BY_SIDE = 2;

  /**
   * Deposits from four threads, and prints each version that it is told of. Arguments: endpoint,
   * id, and the percentage of adds.
   */
  static final class Writer {
    public static void main(String[] args) {
      Records<Wallet> wallets =
          open(new Clients(URI.create(args[0]))).records("WALLET", Wallet.class);
      Amounts<Wallet> one = wallets.counter("balance", Bounds.none()).by(1);
      long end = System.nanoTime() + Duration.ofSeconds(30).toNanos();
      Function<WriteOptions, Version<Wallet>> update =
          options ->
              wallets.createOrUpdate(
                  args[1],
                  wallet -> Wallet.of(wallet.map(Wallet::balance).orElse(0L) + 1),
                  options);
      // A lone instance would commit its adds.
      Records<Wallet> other =
          open(new Clients(URI.create(args[0]))).records("WALLET", Wallet.class);
      tell(update);
      for (int thread = 0; thread < 4; thread++) {
        Records<Wallet> adder = thread % 2 == 0 ? wallets : other;
        new Thread(
                () -> {
                  while (System.nanoTime() < end) {
                    tell(
                        ThreadLocalRandom.current().nextInt(100) < Integer.parseInt(args[2])
                            ? options ->
                                ((Outcome.Written<Wallet, OutOfBounds>)
                                        adder.add(args[1], one, options))
                                    .version()
                            : update);
                  }
                })
            .start();
      }
    }

    private static void tell(Function<WriteOptions, Version<Wallet>> deposit) {
      String token = UUID.randomUUID().toString();
      System.out.println(
          deposit.apply(WriteOptions.defaults().withReason(token)).number() + " " + token);
    }

    private Writer() {}
  }

  private final AtomicInteger killedWhileCarrying = new AtomicInteger();
  private final AtomicLong acknowledged = new AtomicLong();

  @Test
  void everyAcknowledgedUpdateSurvivesAndHistoryIsWhole() {
    int kills = Pass.size(4, 200);
    try (LocalServer server = LocalServer.dynalite();
        Clients clients = new Clients(server.endpoint());
        Headway reader = open(clients)) {
      reader.ensureTable();
      Records<Wallet> wallets = reader.records("WALLET", Wallet.class);
      IntStream.range(0, SIDE_BY_SIDE)
          .parallel()
          .forEach(
              lane -> {
                Random random = new Random(lane);
                for (int kill = 0; kill < kills / SIDE_BY_SIDE; kill++) {
                  // Five writers in a row take over one wallet from each other.
                  String id = lane + "/" + kill / 5;
                  check(
                      wallets,
                      id,
                      runAndKill(
                          server.endpoint(),
                          id,
                          List.of(100, 0, 90).get((kill + lane) % 3),
                          Duration.ofMillis(random.nextInt(250))));
                }
              });
    }
    System.out.printf(
        "%d writers killed after %,d acknowledged updates, %d of them with history unwritten; 0 lost%n",
        kills, acknowledged.get(), killedWhileCarrying.get());
    assertThat(killedWhileCarrying)
        .as("kills that left a head carrying versions")
        .hasPositiveValue();
  }

  private void check(Records<Wallet> wallets, String id, List<String> told) {
    List<Version<Wallet>> history = wallets.history(id).stream().toList();
    assertThat(history.stream().map(version -> version.state().balance()))
        .isEqualTo(LongStream.rangeClosed(1, history.size()).boxed().toList());
    assertThat(history.stream().map(version -> version.note().reason().orElseThrow()).distinct())
        .hasSameSizeAs(history);
    assertThat(told)
        .isNotEmpty()
        .allMatch(
            history.stream()
                    .map(version -> version.number() + " " + version.note().reason().orElseThrow())
                    .collect(Collectors.toSet())
                ::contains);
    List<Finding> findings = wallets.audit(id);
    assertThat(findings).allMatch(finding -> finding.problem() == Finding.Problem.UNWRITTEN);
    killedWhileCarrying.addAndGet(findings.size());
    acknowledged.addAndGet(told.size());
  }

  private static List<String> runAndKill(
      URI endpoint, String id, int addPercent, Duration afterFirstUpdate) {
    try {
      Process writer =
          ChildJvm.of(Writer.class, endpoint.toString(), id, Integer.toString(addPercent))
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try (BufferedReader output = writer.inputReader()) {
        String first = output.readLine();
        // Through its handle, the process is killed and its output stays readable.
        CompletableFuture.delayedExecutor(
                afterFirstUpdate.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
            .execute(writer.toHandle()::destroyForcibly);
        List<String> lines = Stream.concat(Stream.ofNullable(first), output.lines()).toList();
        assertThat(writer.onExit().join().exitValue())
            .as("ended by SIGKILL")
            .isEqualTo(ChildJvm.KILLED);
        return lines;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Headway open(Clients clients) {
    return Headway.on(DynamoDbStorage.of(clients.open(Link.clear(), 20), TABLE));
  }
}
