package dev.headway.perf.service;

import static java.util.Objects.requireNonNull;

import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import dev.headway.perf.contention.StoreFlags;
import dev.headway.perf.wallets.Contender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code perf/run gatling}. */
@Command(
    name = "gatling",
    description =
        "Loads a small HTTP service at an open arrival rate, asserts on errors and p99, and audits the table.")
public final class GatlingCommand extends PerfCommand {
  @Mixin StoreFlags store = new StoreFlags();

  @Option(
      names = "--scenarios",
      split = ",",
      paramLabel = "NAME",
      description =
          "Of hot-wallet, many-wallets, devices and chat, which run side by side. Default: all.")
  List<Scenario> scenarios = List.of(Scenario.values());

  @Option(
      names = "--contender",
      paramLabel = "NAME",
      description = "headway, or a recipe such as enhanced. Default: ${DEFAULT-VALUE}.")
  Contender contender = Contender.HEADWAY;

  @Option(
      names = "--instances",
      split = ",",
      paramLabel = "N",
      description = "One run for each number. Default: 1,4.")
  List<Integer> instances = List.of(1, 4);

  @Option(
      names = "--rates",
      split = ",",
      paramLabel = "N",
      description =
          "Arrivals a second in each scenario. One run for each, until one fails. Default: 40.")
  List<Integer> rates = List.of(40);

  @Option(
      names = "--warmup-seconds",
      paramLabel = "S",
      description = "Of rising load, not asserted on. Default: ${DEFAULT-VALUE}.")
  double warmupSeconds = 8;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "Of steady load. Default: ${DEFAULT-VALUE}.")
  double seconds = 15;

  @Option(
      names = "--p99-ms",
      paramLabel = "MS",
      description = "What p99 must stay under. Default: ${DEFAULT-VALUE}.")
  int p99Millis = 250;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Flags.check(
        instances.stream().allMatch(count -> count > 0 && count <= 64),
        "--instances must be from 1 to 64");
    Flags.check(
        rates.stream().allMatch(rate -> rate > 0 && rate <= 50_000) && p99Millis > 0,
        "--rates must be from 1 to 50000, and --p99-ms positive");
    List<String> settings =
        List.of(
            "-Dscenarios="
                + scenarios.stream()
                    .distinct()
                    .map(Scenario::name)
                    .collect(Collectors.joining(",")),
            "-Dp99=" + p99Millis,
            "-Dwarmup=" + Flags.seconds("--warmup-seconds", warmupSeconds),
            "-Dsteady=" + Flags.seconds("--seconds", seconds));
    boolean passed = true;
    for (int count : instances) {
      passed &= climb(count, settings);
    }
    out().println("Gatling's reports and logs are under " + output().resolve("gatling"));
    return passed ? 0 : 1;
  }

  /** Runs at each rate until one fails. */
  private boolean climb(int count, List<String> settings) throws IOException, InterruptedException {
    for (int rate : rates) {
      if (!run(count, rate, settings)) {
        return false;
      }
    }
    return true;
  }

  private boolean run(int count, int rate, List<String> settings)
      throws IOException, InterruptedException {
    String title = contender + ", " + count + " instance(s), " + rate + " arrivals a second";
    progress("Loading " + title);
    Map<Scenario, Backend> backends = new EnumMap<>(Scenario.class);
    try {
      scenarios.forEach(
          scenario ->
              backends.computeIfAbsent(
                  scenario, absent -> new Backend(scenario, contender, count, store)));
      Path log =
          Files.createDirectories(output().resolve("gatling"))
              .resolve(contender + "-" + count + "-" + rate + ".log");
      boolean passed;
      try (Service service = new Service(backends)) {
        passed =
            gatling(
                Stream.concat(
                        settings.stream(),
                        Stream.of("-Drate=" + rate, "-Dservice=" + service.url()))
                    .toList(),
                log);
      }
      out().println(title + ": assertions " + (passed ? "hold" : "FAIL"));
      Files.readAllLines(log).stream()
          .filter(line -> line.contains("(actual"))
          .forEach(line -> out().println("  " + line));
      for (Backend backend : backends.values()) {
        passed &= backend.audit(out());
      }
      return passed;
    } finally {
      backends.values().forEach(Backend::close);
    }
  }

  private static boolean gatling(List<String> settings, Path log)
      throws IOException, InterruptedException {
    Path folder = requireNonNull(log.getParent());
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                // Its version check has no switch, so it gets preferences of its own, and no names
                // to resolve.
                "-Djava.util.prefs.userRoot=" + folder,
                "-Djdk.net.hosts.file="
                    + Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n"),
                "-Dgatling.data.enableAnalytics=false"));
    command.addAll(settings);
    command.addAll(List.of("dev.headway.perf.service.LoadSimulation", folder.toString()));
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      return process.waitFor() == 0;
    } finally {
      process.destroyForcibly();
    }
  }
}
