package dev.headway.perf.jmh;

import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** {@code perf/run jmh}. */
@Command(
    name = "jmh",
    description = {
      "Runs Update and Floor at 1, 4, 16 and 64 threads, and Codec with allocation, in about a quarter of an hour.",
      "JMH's own options pass through, as in: perf/run jmh Update -t 16 -p store=memory -p keys=HOT"
    })
public final class JmhCommand extends PerfCommand {
  private static final List<String> BENCHMARKS = List.of("Update", "Floor", "Codec");

  @Unmatched List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws RunnerException {
    CommandLineOptions given = parse();
    List<RunResult> results = new ArrayList<>();
    for (String benchmark : BENCHMARKS) {
      String name = JmhCommand.class.getPackageName() + "." + benchmark + "Benchmark";
      if (given.getIncludes().isEmpty()
          || given.getIncludes().stream()
              .anyMatch(
                  pattern ->
                      Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(name).find())) {
        for (int threads :
            given.getThreads().hasValue()
                ? List.of(given.getThreads().get())
                : benchmark.equals("Codec") ? List.of(1) : List.of(1, 4, 16, 64)) {
          results.addAll(new Runner(options(given, name, threads).build()).run());
        }
      }
    }
    Flags.check(
        !results.isEmpty(),
        "no benchmark matches " + given.getIncludes() + "; there are " + BENCHMARKS);
    out()
        .printf(
            "%n%-30s %7s  %-34s %14s %14s %12s%n",
            "benchmark", "threads", "parameters", "calls/s", "failed/update", "bytes/call");
    results.forEach(this::print);
    return 0;
  }

  private CommandLineOptions parse() {
    try {
      return new CommandLineOptions(arguments.toArray(String[]::new));
    } catch (CommandLineOptionException e) {
      throw new Flags.BadFlagException("JMH: " + e.getMessage());
    }
  }

  private static ChainedOptionsBuilder options(CommandLineOptions given, String name, int threads) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .parent(given)
            .include(name)
            .exclude("^(?!" + Pattern.quote(name) + ")")
            .threads(threads)
            .shouldFailOnError(true)
            .forks(given.getForkCount().orElse(1))
            .warmupIterations(given.getWarmupIterations().orElse(2))
            .warmupTime(given.getWarmupTime().orElse(TimeValue.seconds(1)))
            .measurementIterations(given.getMeasurementIterations().orElse(3))
            .measurementTime(given.getMeasurementTime().orElse(TimeValue.seconds(1)));
    return name.contains("Codec") && given.getProfilers().isEmpty()
        ? options.addProfiler(GCProfiler.class)
        : options;
  }

  private void print(RunResult result) {
    double score = result.getPrimaryResult().getScore();
    BiFunction<String, Double, String> secondary =
        (name, per) ->
            Optional.ofNullable(result.getSecondaryResults().get(name))
                .map(found -> String.format(Locale.ROOT, "%.3f", found.getScore() / per))
                .orElse("");
    String parameters =
        result.getParams().getParamsKeys().stream()
            .map(key -> result.getParams().getParam(key))
            .collect(Collectors.joining(" "));
    out()
        .printf(
            Locale.ROOT,
            "%-30s %7d  %-34s %,14.0f %14s %12s%n",
            result.getParams().getBenchmark().replace(JmhCommand.class.getPackageName() + ".", ""),
            result.getParams().getThreads(),
            parameters,
            score,
            secondary.apply("failedConditions", score),
            secondary.apply("gc.alloc.rate.norm", 1.0));
  }
}
