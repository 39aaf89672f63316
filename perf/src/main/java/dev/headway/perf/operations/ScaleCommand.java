package dev.headway.perf.operations;

import dev.headway.Headway;
import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import dev.headway.perf.contention.StoreFlags;
import dev.headway.perf.contention.TableArena;
import dev.headway.perf.wallets.Contender;
import dev.headway.perf.wallets.HeadwayWallets;
import dev.headway.perf.wallets.Wallet;
import dev.headway.records.Records;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code perf/run scale}. */
@Command(
    name = "scale",
    description =
        "Counts the requests of each call on a record of 10 versions and on a long one, and exports that. Try JAVA_OPTS=-Xmx64m.")
public final class ScaleCommand extends PerfCommand {
  static final int AT_ONCE = 500;

  @Mixin StoreFlags store = new StoreFlags();

  @Option(
      names = "--versions",
      paramLabel = "N",
      description = "Of the long record. Default: ${DEFAULT-VALUE}.")
  int versions = 100_000;

  @Override
  public Integer call() {
    Flags.check(versions >= 10 && versions <= 10_000_000, "--versions must be from 10 to 10000000");
    try (TableArena arena = store.openTable(Contender.Settings.DEFAULTS, false);
        Headway headway = Headway.on(arena.storage(1))) {
      Records<Wallet> wallets = headway.records(HeadwayWallets.TYPE, Wallet.class);
      for (int length : List.of(10, versions)) {
        String id = UUID.randomUUID().toString();
        progress("Writing " + length + " versions");
        write(wallets, id, length);
        Instant early = wallets.version(id, length / 3).orElseThrow().time();
        List<Map.Entry<String, Supplier<?>>> calls =
            List.of(
                Map.entry("update", () -> wallets.update(id, wallet -> wallet).number()),
                Map.entry("get", () -> wallets.get(id).orElseThrow().number()),
                Map.entry("first page", () -> wallets.history(id).page(5).items().size()),
                Map.entry("as of", () -> wallets.asOf(id, early).orElseThrow().number()),
                Map.entry(
                    "export", () -> wallets.history(id).stream().mapToLong(version -> 1).sum()));
        for (Map.Entry<String, Supplier<?>> call : calls) {
          headway.flush();
          arena.meter().reset();
          long start = System.nanoTime();
          Object answer = call.getValue().get();
          double millis = (System.nanoTime() - start) / 1e6;
          headway.flush();
          out()
              .printf(
                  Locale.ROOT,
                  "%,9d versions  %-11s %4d requests %9.1f ms  gives %s%n",
                  length,
                  call.getKey(),
                  arena.meter().requestCount(),
                  millis,
                  answer);
        }
      }
    }
    out().printf("The heap's limit was %d MB.%n", Runtime.getRuntime().maxMemory() >> 20);
    return 0;
  }

  private static void write(Records<Wallet> wallets, String id, int length) {
    wallets.create(id, new Wallet(0, null));
    for (int written = 1; written < length; written += AT_ONCE) {
      Stream.generate(
              () -> wallets.async().update(id, wallet -> new Wallet(wallet.balance() + 1, null)))
          .limit(Math.min(AT_ONCE, length - written))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }
}
