package dev.headway.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point, and the flags that every verb has. They can stand before or after the verb. */
@Command(
    name = "headway",
    description = "Reads, exports, checks and erases what Headway has stored in a DynamoDB table.",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpAutoWidth = false,
    scope = ScopeType.INHERIT,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done",
      "1:Something is damaged, or there is no such record",
      "2:A flag is wrong, or an erase was not confirmed",
      "3:It failed",
      "4:A scan stopped at --max-items"
    },
    subcommands = {
      GetCommand.class,
      HistoryCommand.class,
      DiffCommand.class,
      ExportCommand.class,
      TailCommand.class,
      CheckCommand.Audit.class,
      CheckCommand.Mend.class,
      EraseCommand.class,
      SettleCommand.class,
      EnsureTableCommand.class
    })
public final class Main {
  /** What a process gets in place of bytes that its locale cannot decode. */
  private static final char UNDECODED = 0xFFFD;

  @Mixin final Subject subject = new Subject();
  @Mixin final Connection connection = new Connection();
  @Mixin final LayoutFlags layout = new LayoutFlags();

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      description = "Writes JSON Lines, and no table.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  final Terminal terminal;

  Main(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Runs one verb, and exits with its code. */
  public static void main(String[] args) {
    // What the library logs also ends the verb, with one line.
    LogManager.getLogManager().reset();
    System.exit(
        new Main(
                new Terminal(
                    System.in,
                    new FileOutputStream(FileDescriptor.out),
                    new FileOutputStream(FileDescriptor.err),
                    isWatched()))
            .run(args));
  }

  /** Java does not say whether the error stream alone is a terminal, so {@code cli/run} does. */
  @SuppressWarnings(
      "SystemConsoleNull") // With that property, it is null without a terminal on every JDK.
  private static boolean isWatched() {
    System.setProperty("jdk.console", "java.base");
    return Boolean.getBoolean("headway.terminal") || System.console() != null;
  }

  int run(String... args) {
    if (Stream.of(args).anyMatch(arg -> arg.indexOf(UNDECODED) >= 0)) {
      return fail(
          new Exit(Exit.USAGE, "an argument is not text in this locale; set LC_ALL=C.UTF-8"));
    }
    try {
      return commandLine().execute(args);
    } catch (OutOfMemoryError e) {
      return fail(
          new Exit(
              Exit.FAILED,
              "the heap is too small; raise it with JAVA_OPTS=-Xmx1g, or lower --parallel"));
    }
  }

  private CommandLine commandLine() {
    return new CommandLine(this)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(terminal.helpWriter())
        .setParameterExceptionHandler((error, all) -> fail(usage(error)))
        .setExecutionExceptionHandler((error, line, parsed) -> fail(Exit.of(error)));
  }

  private static Exit usage(ParameterException error) {
    String suggestion =
        error instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()
            ? "; did you mean " + unmatched.getSuggestions().get(0) + "?"
            : ";";
    return new Exit(
        Exit.USAGE,
        error.getMessage()
            + suggestion
            + " see "
            + error.getCommandLine().getCommandSpec().qualifiedName()
            + " --help");
  }

  private int fail(Exit exit) {
    if (exit.code != Exit.DONE) {
      terminal.say("headway: " + exit.getMessage());
    }
    return exit.code;
  }
}
