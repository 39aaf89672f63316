package dev.headway.perf.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import dev.headway.perf.contention.Arena;
import dev.headway.perf.contention.Load;
import dev.headway.perf.contention.Race;
import dev.headway.perf.contention.Result;
import dev.headway.perf.contention.StoreFlags;
import dev.headway.perf.wallets.Contender;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code perf/run sweep}. */
@Command(
    name = "sweep",
    description =
        "Runs each contender at each number of writers, several times, and writes one self-contained HTML page.")
public final class SweepCommand extends PerfCommand {
  private static final String CHART_LIBRARY =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.common.min.js";

  @Mixin StoreFlags store = new StoreFlags();

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description = "Default: all but transaction.")
  List<Contender> contenders = Contender.WITHOUT_TRANSACTIONS;

  @Option(
      names = "--writers",
      split = ",",
      paramLabel = "N",
      description = "Threads in each instance. Default: 1,4,16,64.")
  List<Integer> writers = List.of(1, 4, 16, 64);

  @Option(names = "--instances", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int instances = 1;

  @Option(names = "--keys", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  int keys = 1;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Of the whole grid. Default: ${DEFAULT-VALUE}.")
  int repeats = 3;

  @Option(
      names = "--warmup-seconds",
      paramLabel = "S",
      description = "Of each run. Default: ${DEFAULT-VALUE}.")
  double warmupSeconds = 1;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "Of each run. Default: ${DEFAULT-VALUE}.")
  double seconds = 3;

  @Option(names = "--html", paramLabel = "FILE", description = "Default: perf/target/sweep.html.")
  Path html = output().resolve("sweep.html");

  /** One run. */
  record Cell(int writers, Result result) {}

  @Override
  public Integer call() throws IOException {
    Flags.checkRepeats(repeats);
    List<Load> loads =
        writers.stream()
            .distinct()
            .sorted()
            .map(count -> Load.checked(instances, count, keys, 0, warmupSeconds, seconds))
            .toList();
    prepare("--html", html);
    List<Cell> cells = new ArrayList<>();
    try (Arena arena = store.openTable(Contender.Settings.DEFAULTS, contenders)) {
      for (int repeat = 1; repeat <= repeats; repeat++) {
        // The heaviest load goes first, which also warms the JVM and the server for the rest.
        for (int i = loads.size() - 1; i >= 0; i--) {
          Load load = loads.get(i);
          progress("Repeat " + repeat + " of " + repeats + ", " + load.writers() + " writers");
          Race.run(arena, contenders, load, 1, step -> {})
              .forEach(result -> cells.add(new Cell(load.writers() * instances, result)));
        }
      }
    }
    Files.writeString(html, page(cells));
    out().println("Wrote " + html);
    return cells.stream().map(Cell::result).allMatch(Result::clearsHeadway) ? 0 : 1;
  }

  private String page(List<Cell> cells) throws IOException {
    String method =
        "%d instance(s) deposit into %,d wallet(s) on %s. Each run lasts %s s after %s s of warm-up, until its history is written, and is audited by reading the table back. The grid ran %d time(s)."
            .formatted(instances, keys, store.describe(), seconds, warmupSeconds, repeats);
    String machine =
        "%d cores, %s on %s, Java %s."
            .formatted(
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.version());
    // Flags are text that users typed, so nothing in the data may end the script.
    String data =
        new ObjectMapper()
            .writeValueAsString(Map.of("method", method, "machine", machine, "cells", cells))
            .replace("<", "\\u003c");
    return resource("sweep.html")
        .replace("/*LIBRARY*/", resource(CHART_LIBRARY))
        .replace("/*DATA*/null", data);
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(SweepCommand.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
