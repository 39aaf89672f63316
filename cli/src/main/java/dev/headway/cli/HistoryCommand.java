package dev.headway.cli;

import dev.headway.conversations.Messages;
import dev.headway.records.History;
import dev.headway.state.Attributes;
import dev.headway.timelines.Reports;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code history}. */
@Command(
    name = "history",
    description =
        "Lists a record's versions with who, when and why; a timeline's reports; or a conversation's messages.")
final class HistoryCommand extends Verb {
  @Mixin final RecordId id = new RecordId();
  @Mixin final Times times = new Times();

  @Option(
      names = {"--since", "--from"},
      paramLabel = "TIME",
      description = "From then on. A date means the start of that day.")
  @Nullable String since;

  @Option(
      names = {"--until", "--to", "--as-of"},
      paramLabel = "TIME",
      description = "Up to then. A date means the end of that day.")
  @Nullable String until;

  @Option(names = "--newest-first", description = "The default is oldest first.")
  boolean newestFirst;

  @Option(names = "--limit", paramLabel = "N", description = "At most so many. Default: all.")
  long limit = Long.MAX_VALUE;

  @Override
  int run(OpenTable table) {
    Instant from = since == null ? Instant.MIN : times.start("--since", since);
    Instant to = until == null ? Instant.MAX : times.end("--until", until);
    Exit.check(!from.isAfter(to), "--since " + from + " is after --until " + to);
    Exit.check(limit > 0, "--limit must be positive");

    long count =
        switch (subject().kind()) {
          case RECORD -> {
            History<Attributes> history = table.records().history(id.get()).between(from, to);
            yield write(
                (newestFirst ? history.newestFirst() : history).stream(), Cells::of, Cells.VERSION);
          }
          case TIMELINE -> {
            Reports<Attributes> reports = table.timelines().reports(id.get()).between(from, to);
            yield write(
                (newestFirst ? reports.newestFirst() : reports).stream(), Cells::of, Cells.REPORT);
          }
          case CONVERSATION -> {
            Messages<Attributes> messages = table.inbox().messages(id.get());
            yield write(
                (newestFirst ? messages.newestFirst() : messages)
                    .stream()
                        .filter(
                            message ->
                                !message.time().isBefore(from) && !message.time().isAfter(to)),
                Cells::of,
                Cells.MESSAGE);
          }
        };
    if (count == 0) {
      if (subject().kind() == Subject.Kind.RECORD
          ? table.lastVersion(id.get()).isEmpty()
          : subject().kind() == Subject.Kind.TIMELINE
              && table.timelines().latest(id.get()).isEmpty()) {
        throw subject().notFound(id.get(), "it has no history");
      }
      terminal().say("It has nothing in that time.");
    }
    return Exit.DONE;
  }

  private <T> long write(Stream<T> values, Function<T, List<?>> cells, String... headings) {
    try (Rows<T> rows = rows(cells, headings)) {
      values.limit(limit).forEach(rows::add);
      return rows.count();
    }
  }
}
