package dev.headway.perf;

import dev.headway.perf.command.Flags;
import dev.headway.perf.command.PerfCommand;
import dev.headway.perf.contention.ContentionCommand;
import dev.headway.perf.jmh.JmhCommand;
import dev.headway.perf.operations.ExportCommand;
import dev.headway.perf.operations.FollowCommand;
import dev.headway.perf.operations.OperationsCommand;
import dev.headway.perf.operations.ScaleCommand;
import dev.headway.perf.service.GatlingCommand;
import dev.headway.perf.service.Scenario;
import dev.headway.perf.sweep.SweepCommand;
import dev.headway.perf.wallets.Contender;
import dev.headway.port.HistoryMode;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code perf/run}. */
@Command(
    name = "perf/run",
    description = "With no command: a hot wallet, a timeline and a chat, briefly and in memory.",
    sortOptions = false,
    scope = ScopeType.INHERIT,
    subcommands = {
      ContentionCommand.class,
      OperationsCommand.class,
      ScaleCommand.class,
      FollowCommand.class,
      ExportCommand.class,
      JmhCommand.class,
      GatlingCommand.class,
      SweepCommand.class,
      ServerCommand.class
    })
public final class Perf extends PerfCommand {

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  /** Runs the command line, and exits with 0, with 1 if a run fails, or with 2 for a bad flag. */
  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Perf())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Contender.class, text -> constant(Contender.class, text))
        .registerConverter(Scenario.class, text -> constant(Scenario.class, text))
        .registerConverter(HistoryMode.class, text -> constant(HistoryMode.class, text))
        .setParameterExceptionHandler((error, args) -> badFlag(error.getCommandLine(), error))
        .setExecutionExceptionHandler(
            (error, line, parsed) -> {
              if (error instanceof Flags.BadFlagException) {
                return badFlag(line, error);
              }
              line.getErr()
                  .println(
                      "perf/run: " + (error.getMessage() == null ? error : error.getMessage()));
              return 1;
            });
  }

  @Override
  public Integer call() {
    out().println("hot wallet: 4 instances of 16 threads each deposit into one wallet");
    int code =
        commandLine()
            .setOut(out())
            .setErr(line().getErr())
            .execute(
                "contention",
                "--instances",
                "4",
                "--writers",
                "16",
                "--warmup-seconds",
                "1",
                "--seconds",
                "2");
    return Tour.run(out()) ? code : 1;
  }

  private static int badFlag(CommandLine line, Exception error) {
    line.getErr()
        .printf(
            "perf/run: %s%nSee: %s --help%n",
            error.getMessage(), line.getCommandSpec().qualifiedName());
    return 2;
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String text) {

    return Stream.of(type.getEnumConstants())
        .filter(value -> Flags.spelling(value).equalsIgnoreCase(text.strip().replace('_', '-')))
        .findFirst()
        .orElseThrow(
            () ->
                new CommandLine.TypeConversionException(
                    "'"
                        + text
                        + "' is not one of "
                        + Stream.of(type.getEnumConstants()).map(Flags::spelling).toList()));
  }
}
