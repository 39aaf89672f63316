package dev.headway.perf.operations;

import dev.headway.Headway;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import dev.headway.perf.wallets.HeadwayWallets;
import dev.headway.perf.wallets.Wallet;
import dev.headway.records.Records;
import dev.headway.testbed.network.Clients;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.servers.LocalServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsRequest;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsResponse;
import software.amazon.awssdk.services.dynamodb.model.ShardIteratorType;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/** {@code perf/run follow}. */
@Command(
    name = "follow",
    description =
        "Times a follower beside a bare loop of GetRecords on moto, and its delay when idle.")
public final class FollowCommand extends PerfCommand {
  private static final String TABLE = "followed";
  private static final int DELAYS = 20;

  @Option(names = "--writes", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int writes = 3000;

  @Option(names = "--repeats", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int repeats = 7;

  @Override
  public Integer call() throws InterruptedException {
    Flags.check(writes > 0 && writes <= 1_000_000, "--writes must be from 1 to 1000000");
    Flags.checkRepeats(repeats);
    Link network = Faults.delay(Duration.ofMillis(5));
    try (LocalServer server = LocalServer.moto();
        Clients clients = new Clients(server.endpoint())) {
      DynamoDbStreamsClient streams = clients.streams(network);
      DynamoDbStorage storage =
          DynamoDbStorage.of(clients.open(network, 50), TABLE).withStream(streams).ensureTable();
      try (Headway headway = Headway.on(storage)) {
        Records<Wallet> wallets = headway.records(HeadwayWallets.TYPE, Wallet.class);
        progress("Making " + writes + " writes");
        IntStream.range(0, writes)
            .parallel()
            .forEach(i -> wallets.createOrUpdate("w" + i % 100, before -> new Wallet(i, null)));
        headway.flush();
        String stream = storage.changes().orElseThrow().current(Duration.ofSeconds(10));

        out()
            .print(
                Comparison.of(
                        "follow " + writes + " writes",
                        () -> follow(headway, wallets),
                        "bare GetRecords",
                        () -> readAll(streams, stream))
                    .run(repeats));
        long[] delays = delays(headway, wallets);
        out()
            .printf(
                "When idle, a change took %d ms in the median and %d ms at most.%n",
                delays[DELAYS / 2], delays[DELAYS - 1]);
      }
    }
    return 0;
  }

  private void follow(Headway headway, Records<Wallet> wallets) {
    AtomicInteger left = new AtomicInteger(writes);
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    Follower follower =
        headway.follow(
            UUID.randomUUID().toString(),
            wallets.onChange(
                change -> {
                  if (left.decrementAndGet() == 0) {
                    done.complete(true);
                  }
                }));
    done.orTimeout(10, TimeUnit.MINUTES).join();
    follower.close();
  }

  private static void readAll(DynamoDbStreamsClient streams, String stream) {
    String shard =
        streams
            .describeStream(request -> request.streamArn(stream))
            .streamDescription()
            .shards()
            .get(0)
            .shardId();
    String iterator =
        streams
            .getShardIterator(
                request ->
                    request
                        .streamArn(stream)
                        .shardId(shard)
                        .shardIteratorType(ShardIteratorType.TRIM_HORIZON))
            .shardIterator();
    GetRecordsResponse reply;
    do {
      reply = streams.getRecords(GetRecordsRequest.builder().shardIterator(iterator).build());
      iterator = reply.nextShardIterator();
    } while (!reply.records().isEmpty());
  }

  /** Returns the milliseconds from each write's start to its delivery, in order. */
  private static long[] delays(Headway headway, Records<Wallet> wallets)
      throws InterruptedException {
    Semaphore arrived = new Semaphore(0);
    Follower follower =
        headway.follow(
            "idle",
            wallets.onChange(change -> arrived.release()),
            FollowOptions.defaults().fromNow());
    long[] millis = new long[DELAYS];
    for (int i = 0; i < DELAYS; i++) {
      Thread.sleep(ThreadLocalRandom.current().nextInt(250));
      long start = System.nanoTime();
      wallets.update("w0", wallet -> wallet);
      if (!arrived.tryAcquire(1, TimeUnit.MINUTES)) {
        throw new IllegalStateException("a change did not arrive");
      }
      millis[i] = (System.nanoTime() - start) / 1_000_000;
    }
    follower.close();
    Arrays.sort(millis);
    return millis;
  }
}
