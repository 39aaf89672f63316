package dev.headway.perf.contention;

import dev.headway.perf.command.Flags;
import dev.headway.perf.wallets.Contender;
import dev.headway.testbed.network.Faults;
import dev.headway.testbed.network.Link;
import dev.headway.testbed.network.Meter;
import dev.headway.testbed.network.PartitionLimit;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose the store and the network in front of it. */
public final class StoreFlags {
  enum Store {
    MEMORY,
    DYNAMODB
  }

  @Option(
      names = "--store",
      paramLabel = "memory|dynamodb",
      description =
          "With dynamodb and no endpoint, a local server is started: dynalite, or moto if transactions are needed. Default: memory where only Headway runs.")
  @Nullable Store store;

  @Option(
      names = "--endpoint",
      paramLabel = "URL",
      description = "A running DynamoDB server, reached with dummy credentials.")
  @Nullable URI endpoint;

  @Option(
      names = "--region",
      paramLabel = "NAME",
      description = "Runs on AWS itself, with your credentials and at your cost. Needs --table.")
  @Nullable String region;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Created if it is absent, and left with its data. Default: a temporary table.")
  @Nullable String table;

  @Option(
      names = "--rtt-ms",
      paramLabel = "MS",
      description = "Added to every request. Default: 0 for contention and on AWS, otherwise 5.")
  @Nullable Double rttMillis;

  @Option(
      names = "--partition-wcu",
      paramLabel = "N",
      description =
          "Throttles each partition key at N write units a second, as DynamoDB does at 1000.")
  int partitionUnits;

  @Option(
      names = "--lose-replies",
      paramLabel = "PERCENT",
      description = "The share of writes that land and lose their reply.")
  double lostReplies;

  @Option(
      names = "--lose-requests",
      paramLabel = "PERCENT",
      description = "The share of requests that never arrive.")
  double lostRequests;

  /** Returns the flags for a local server behind that round trip. */
  public static StoreFlags local(double rttMillis) {
    StoreFlags flags = new StoreFlags();
    flags.rttMillis = rttMillis;
    return flags;
  }

  boolean inMemory() {
    return store == null
        ? endpoint == null && table == null && region == null
        : store == Store.MEMORY;
  }

  /** Returns the store of a contention run. */
  Arena open(List<Contender> contenders, Contender.Settings settings) {
    if (rttMillis == null) {
      rttMillis = 0.0;
    }
    if (!inMemory()) {
      return openTable(settings, contenders);
    }
    Flags.check(
        contenders.stream().allMatch(Contender::isHeadway),
        "only headway and headway-add run in memory; the rivals need --store dynamodb");
    Flags.check(
        endpoint == null
            && table == null
            && region == null
            && rttMillis == 0
            && partitionUnits == 0
            && lostReplies == 0
            && lostRequests == 0,
        "--endpoint, --region, --table, --rtt-ms, --partition-wcu and faults need --store dynamodb");
    return new MemoryArena(settings);
  }

  /** Returns a table, on a server that all these contenders can use. */
  public TableArena openTable(Contender.Settings settings, List<Contender> contenders) {
    return openTable(
        settings, contenders.stream().anyMatch(contender -> contender.needsTransactions(settings)));
  }

  /** Returns a table, on a server with or without transactions. */
  public TableArena openTable(Contender.Settings settings, boolean transactions) {
    Flags.check(store != Store.MEMORY, "this command has rivals, which need --store dynamodb");
    Flags.check(roundTrip() >= 0 && roundTrip() <= 1000, "--rtt-ms must be from 0 to 1000");
    Flags.check(partitionUnits >= 0, "--partition-wcu must not be negative");
    Flags.check(
        DoubleStream.of(lostReplies, lostRequests).allMatch(share -> share >= 0 && share <= 50),
        "--lose-replies and --lose-requests must be from 0 to 50");
    Flags.check(
        endpoint == null
            || (endpoint.getHost() != null
                && String.valueOf(endpoint.getScheme()).matches("(?i)https?")),
        "--endpoint must be a URL such as http://127.0.0.1:8000");
    Flags.check(
        region == null || (table != null && endpoint == null),
        "--region needs --table, and does not go with --endpoint");
    return new TableArena(this, settings, transactions);
  }

  /** Returns the store and the round trip in words. */
  public String describe() {
    return (region != null
            ? "DynamoDB in " + region
            : endpoint != null ? "a server at a given endpoint" : "an emulator on loopback")
        + ", with "
        + roundTrip()
        + " ms added to each request"
        + (partitionUnits > 0
            ? " and " + partitionUnits + " write units a second for a partition key"
            : "");
  }

  Link network(Meter meter) {
    Link network =
        Faults.delay(Duration.ofNanos((long) (roundTrip() * 1e6)))
            .then(Faults.loseRequest().onlyIf(request -> strikes(lostRequests)))
            .then(Faults.loseReply().onlyIf(request -> request.writes() && strikes(lostReplies)));
    return (partitionUnits > 0 ? network.then(new PartitionLimit(partitionUnits, meter)) : network)
        .then(meter);
  }

  private double roundTrip() {
    return rttMillis != null ? rttMillis : region == null ? 5 : 0;
  }

  private static boolean strikes(double percent) {
    return ThreadLocalRandom.current().nextDouble(100) < percent;
  }
}
