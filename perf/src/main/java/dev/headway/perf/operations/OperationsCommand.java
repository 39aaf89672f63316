package dev.headway.perf.operations;

import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import dev.headway.perf.contention.StoreFlags;
import dev.headway.perf.contention.TableArena;
import dev.headway.perf.feeds.BareFeeds;
import dev.headway.perf.feeds.Feeds;
import dev.headway.perf.feeds.HeadwayFeeds;
import dev.headway.perf.wallets.Contender;
import dev.headway.perf.wallets.HeadwayWallets;
import dev.headway.perf.wallets.Retry;
import dev.headway.perf.wallets.TransactionWallets;
import dev.headway.timelines.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code perf/run operations}. */
@Command(
    name = "operations",
    description =
        "Times reads, transfers, posts and a bulk load beside the same work by hand, one call at a time, and counts what a chat is billed.")
public final class OperationsCommand extends PerfCommand {
  private static final int DEVICES = 200;

  @Mixin StoreFlags store = new StoreFlags();

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "For each comparison, after half as long a warm-up. Default: ${DEFAULT-VALUE}.")
  double seconds = 3;

  @Option(
      names = "--reports",
      paramLabel = "N",
      description = "In the bulk load. Default: ${DEFAULT-VALUE}.")
  int reports = 500;

  @Option(
      names = "--stream-seconds",
      paramLabel = "S",
      description = "How long the streamed reply takes. Default: ${DEFAULT-VALUE}.")
  double streamSeconds = 10;

  private final String run = UUID.randomUUID().toString();

  @Override
  public Integer call() {
    Duration measured = Flags.seconds("--seconds", seconds);
    Duration streamed = Flags.seconds("--stream-seconds", streamSeconds);
    Flags.check(reports > 0 && reports <= 100_000, "--reports must be from 1 to 100000");
    out()
        .println(
            "Median times on "
                + store.describe()
                + "; the ratio is the rival's time over Headway's.");
    for (boolean transactions : List.of(false, true)) {
      try (TableArena arena = store.openTable(Contender.Settings.DEFAULTS, transactions);
          HeadwayWallets wallets =
              new HeadwayWallets(arena.storage(1), Contender.Settings.DEFAULTS, false);
          HeadwayFeeds feeds = new HeadwayFeeds(arena.storage(1))) {
        BareFeeds bare = new BareFeeds(arena.connect(1), arena.table(), Retry.TUNED);
        for (Comparison comparison :
            transactions ? transactional(wallets, feeds, bare) : plain(wallets, feeds, bare)) {
          out().print(comparison.run(measured.dividedBy(2), measured));
          out().flush();
        }
        if (transactions) {
          out().println("What a chat is billed, with the writes that follow in the background:");
          out().print(new ChatCosts(arena.meter(), feeds, bare, run, streamed).measure());
          out().flush();
        }
      }
    }
    return 0;
  }

  private List<Comparison> plain(HeadwayWallets wallets, HeadwayFeeds feeds, BareFeeds bare) {
    wallets.create(run);
    for (int i = 0; i < 2 * Feeds.PAGE; i++) {
      wallets.deposit(run);
      feeds.report(run, Instant.ofEpochSecond(i));
      feeds.start(run, run + i);
    }
    wallets.flush();
    List<String> devices = IntStream.range(0, DEVICES).mapToObj(i -> run + "device" + i).toList();
    devices.forEach(device -> feeds.report(device, Instant.EPOCH));
    feeds.start(run, run + "chat");
    bare.start(run, run + "bare");
    IntStream.range(0, 2 * Feeds.PAGE).forEach(i -> feeds.post(run, run + "chat"));
    String partition = HeadwayWallets.TYPE + "#" + run;
    AtomicLong second = new AtomicLong();
    Supplier<List<Report<HeadwayFeeds.Status>>> load =
        () ->
            Stream.generate(
                    () ->
                        new Report<>(
                            "bulk" + run,
                            Instant.ofEpochSecond(second.incrementAndGet()),
                            HeadwayFeeds.STATUS))
                .limit(reports)
                .toList();
    return List.of(
        Comparison.of(
            "bulk load of " + reports,
            () ->
                feeds
                    .devices()
                    .recordAll(load.get())
                    .forEach(
                        loaded ->
                            loaded
                                .error()
                                .ifPresent(
                                    error -> {
                                      throw error;
                                    })),
            "a loop of puts",
            () -> load.get().forEach(report -> bare.report(report.id(), report.time()))),
        Comparison.of(
            "get", () -> wallets.records().get(run), "bare SDK", () -> bare.get(partition, "v0")),
        Comparison.of("latest", () -> feeds.latest(run), "bare SDK", () -> bare.latest(run)),
        Comparison.of(
            "latest of " + DEVICES,
            () -> feeds.devices().latestOfEach(devices),
            "a loop of queries",
            () -> devices.forEach(bare::latest)),
        Comparison.of(
            "page of messages",
            () -> feeds.messages(run, run + "chat"),
            "bare SDK",
            () -> bare.messages(run, run + "chat")),
        Comparison.of(
            "post",
            () -> feeds.post(run, run + "chat"),
            "put and update (unsafe)",
            () -> bare.post(run, run + "bare")),
        Comparison.of(
            "10 posts in a row",
            () -> IntStream.range(0, 10).forEach(i -> feeds.post(run, run + "chat")),
            "put and update (unsafe)",
            () -> IntStream.range(0, 10).forEach(i -> bare.post(run, run + "bare"))),
        Comparison.of(
            "touch", () -> feeds.touch(run, run + 0), "bare SDK", () -> bare.touch(run, run + 1)),
        Comparison.of(
            "page of history",
            () -> wallets.records().history(run).newestFirst().page(Feeds.PAGE),
            "bare SDK",
            () -> {
              bare.get(partition, "v0");
              bare.newest(partition, "v00", "v1", Feeds.PAGE);
            }),
        Comparison.of(
            "page of the inbox", () -> feeds.inbox(run), "bare SDK", () -> bare.inbox(run)));
  }

  private List<Comparison> transactional(
      HeadwayWallets wallets, HeadwayFeeds feeds, BareFeeds bare) {
    TransactionWallets recipe =
        new TransactionWallets(bare.client(), bare.table(), Contender.Settings.DEFAULTS);
    Stream.of("a", "b").forEach(id -> wallets.create(run + id));
    Stream.of("c", "d").forEach(id -> recipe.create(run + id));
    feeds.start(run, run + "talk");
    bare.start(run, run + "plain");
    return List.of(
        Comparison.of(
            "transfer",
            () -> wallets.transfer(run + "a", run + "b"),
            "read, then transaction",
            () -> recipe.transfer(run + "c", run + "d")),
        Comparison.of(
            "post",
            () -> feeds.post(run, run + "talk"),
            "read, then transaction",
            () -> bare.postInTransaction(run + "plain")));
  }
}
