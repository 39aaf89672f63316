package dev.headway.perf.contention;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import dev.headway.perf.wallets.Contender;
import dev.headway.perf.wallets.Padding;
import dev.headway.perf.wallets.Retry;
import dev.headway.port.HistoryMode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code perf/run contention}. */
@Command(
    name = "contention",
    description =
        "Runs contenders one after another on wallets of their own, and audits the table.")
public final class ContentionCommand extends PerfCommand {
  @Mixin StoreFlags store = new StoreFlags();

  @Option(
      names = "--contenders",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "NAME",
      description =
          "Of headway, headway-add, enhanced, enhanced-locked, transaction and counter. Default: all but transaction; in memory, headway.")
  @Nullable List<Contender> contenders;

  @Option(
      names = "--history",
      paramLabel = "after-update|transaction",
      description = "Headway's mode. Default: after-update.")
  HistoryMode history = HistoryMode.AFTER_UPDATE;

  @Option(names = "--request-ids", description = "Each of Headway's deposits carries a request id.")
  boolean requestIds;

  @Option(
      names = "--functions",
      paramLabel = "PERCENT",
      description = "The share of headway-add's deposits that are updates with a function.")
  double functions;

  @Option(
      names = "--instances",
      paramLabel = "N",
      description = "Library instances that share nothing. Default: ${DEFAULT-VALUE}.")
  int instances = 1;

  @Option(
      names = "--writers",
      paramLabel = "N",
      description = "Threads in each instance. Default: ${DEFAULT-VALUE}.")
  int writers = 64;

  @Option(names = "--keys", paramLabel = "N", description = "Wallets. Default: ${DEFAULT-VALUE}.")
  int keys = 1;

  @Option(
      names = "--skew",
      paramLabel = "S",
      description =
          "Picks wallets by Zipf's law with this exponent, such as 0.99. Default: 0, uniformly.")
  double skew;

  @Option(names = "--state-bytes", paramLabel = "N", description = "Pads each wallet by that much.")
  int stateBytes;

  @Option(names = "--rewrite-state", description = "Each deposit also changes all of the padding.")
  boolean rewriteState;

  @Option(
      names = "--warmup-seconds",
      paramLabel = "S",
      description =
          "Audited, but not measured. Default: 5, after up to a minute in which the JVM compiles its code.")
  @Nullable Double warmupSeconds;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "Measured. Default: ${DEFAULT-VALUE}.")
  double seconds = 5;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description =
          "Measures that often, in alternating order, and shows each contender's median run. Default: ${DEFAULT-VALUE}.")
  int repeats = 1;

  @Option(
      names = "--backoff-ms",
      split = ",",
      paramLabel = "MS",
      description = "The rivals' first and highest back-off ceiling. Default: 5,80.")
  List<Long> backoff = List.of(Retry.TUNED.base().toMillis(), Retry.TUNED.cap().toMillis());

  @Option(names = "--json", paramLabel = "FILE", description = "Also writes the results there.")
  @Nullable Path json;

  @Override
  public Integer call() throws IOException {
    Load load =
        Load.checked(
            instances,
            writers,
            keys,
            skew,
            Objects.requireNonNullElse(warmupSeconds, 5.0),
            seconds);
    Flags.checkRepeats(repeats);
    Flags.check(functions >= 0 && functions <= 100, "--functions must be from 0 to 100");
    Flags.check(stateBytes >= 0 && stateBytes <= 390_000, "--state-bytes must be from 0 to 390000");
    List<Contender> field =
        contenders != null
            ? contenders
            : store.inMemory() ? List.of(Contender.HEADWAY) : Contender.WITHOUT_TRANSACTIONS;
    Flags.check(
        backoff.size() == 2 && backoff.stream().allMatch(ms -> ms >= 0 && ms <= 60_000),
        "--backoff-ms takes two times, such as 5,80");
    Retry retry = new Retry(Duration.ofMillis(backoff.get(0)), Duration.ofMillis(backoff.get(1)));
    if (json != null) {
      prepare("--json", json);
    }

    List<Result> results;
    try (Arena arena =
        store.open(
            field,
            new Contender.Settings(
                history,
                requestIds,
                functions / 100,
                retry,
                Padding.of(stateBytes, rewriteState)))) {
      if (warmupSeconds == null) {
        progress("Warming up the JVM");
        Race.compile(arena, field, load);
      }
      results = Race.run(arena, field, load, repeats, this::progress);
    }
    out().print(ResultTable.of(results));
    out().flush();
    if (json != null) {
      new ObjectMapper().writerWithDefaultPrettyPrinter().writeValue(json.toFile(), results);
    }
    return results.stream().allMatch(Result::clearsHeadway) ? 0 : 1;
  }
}
