package dev.headway.cli;

import dev.headway.records.Difference;
import dev.headway.records.Records;
import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code diff}. */
@Command(
    name = "diff",
    description =
        "Shows the fields that differ between two versions of a record. By default, those that its last version changed.")
final class DiffCommand extends Verb {
  /** A longer number is a date or a count of seconds. */
  private static final String NUMBER = "[vV]?\\d{1,7}|[vV]\\d{1,18}";

  @Mixin final RecordId id = new RecordId();
  @Mixin final Times times = new Times();

  @Parameters(
      index = "1..2",
      arity = "0..2",
      paramLabel = "[FROM [TO]]",
      hideParamSyntax = true,
      description = "Each a version's number, such as 7 or v7, or a time.")
  List<String> ends = new ArrayList<>();

  @Option(names = "--from", paramLabel = "FROM", description = "Default: the version before TO.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "TO", description = "Default: the last version.")
  @Nullable String to;

  @Override
  int run(OpenTable table) {
    var unused = subject().kind("diff", Subject.Kind.RECORD);
    List<String> given = new ArrayList<>(ends);
    if (id.flag != null && id.parameter != null) {
      given.add(0, id.parameter);
      id.parameter = null;
    }
    Exit.check(
        given.size() <= 2 && (given.isEmpty() || from == null) && (given.size() < 2 || to == null),
        "give at most two versions");
    Records<Attributes> records = table.records();
    long last =
        Optional.ofNullable(given.size() == 2 ? given.get(1) : to)
            .map(text -> number(table, "TO", text))
            .orElseGet(() -> table.existing(id.get()).number());
    long first =
        Optional.ofNullable(given.isEmpty() ? from : given.get(0))
            .map(text -> number(table, "FROM", text))
            .orElse(Math.max(1, last - 1));
    List<Difference> differences = records.diff(id.get(), first, last);
    try (Rows<Difference> rows = rows(Cells::of, "FIELD", "VERSION " + first, "VERSION " + last)) {
      differences.forEach(rows::add);
    }
    if (differences.isEmpty()) {
      LongFunction<String> named =
          number ->
              number
                  + records
                      .version(id.get(), number)
                      .map(version -> " (" + version.status() + ")")
                      .orElse("");
      terminal()
          .say(
              first == last
                  ? "Both ends are version " + last + "."
                  : "Versions "
                      + named.apply(first)
                      + " and "
                      + named.apply(last)
                      + " have equal values.");
    }
    return Exit.DONE;
  }

  private long number(OpenTable table, String name, String text) {
    if (text.strip().matches(NUMBER)) {
      return Long.parseLong(text.replaceAll("\\D", ""));
    }
    return table.asOf(id.get(), times.end(name, text)).number();
  }
}
