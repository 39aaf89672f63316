package dev.headway.cli;

import dev.headway.errors.NotFoundException;
import dev.headway.records.Version;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code get}. */
@Command(
    name = "get",
    description =
        "Shows a record now, at a time or by its version; a timeline's report; or a conversation.")
final class GetCommand extends Verb {
  @Mixin final RecordId id = new RecordId();
  @Mixin final Times times = new Times();

  @Option(
      names = {"--as-of", "--at"},
      paramLabel = "TIME",
      description = "As it was then. A date means the end of that day.")
  @Nullable String asOf;

  @Option(
      names = {"--version", "--number"},
      paramLabel = "N",
      description = "That version of a record.")
  @Nullable String number;

  @Override
  int run(OpenTable table) {
    Optional<Instant> time = Optional.ofNullable(asOf).map(text -> times.end("--as-of", text));
    Exit.check(
        number == null || (asOf == null && subject().kind() == Subject.Kind.RECORD),
        "--version is for records, and does not go with --as-of");
    Exit.check(
        asOf == null || subject().kind() != Subject.Kind.CONVERSATION,
        "--as-of is not for a conversation");
    Optional<?> found =
        switch (subject().kind()) {
          case RECORD -> Optional.of(version(table, time));
          case TIMELINE ->
              time.isPresent()
                  ? table.timelines().asOf(id.get(), time.get())
                  : table.timelines().latest(id.get());
          case CONVERSATION -> table.inbox().get(id.get());
        };
    show(
        found.orElseThrow(
            () ->
                subject()
                    .notFound(
                        id.get(),
                        time.map(at -> "it had no report at " + at).orElse("it does not exist"))));
    return Exit.DONE;
  }

  private Version<Attributes> version(OpenTable table, Optional<Instant> time) {
    String name = subject().type() + "#" + id.get();
    if (number != null) {
      Exit.check(
          number.strip().matches("[vV]?\\d{1,18}"), "--version takes a number such as 7 or v7");
      return table
          .records()
          .version(id.get(), Long.parseLong(number.replaceAll("\\D", "")))
          .orElseThrow(
              () ->
                  new NotFoundException(
                      name + ": its last version is " + table.existing(id.get()).number(), null));
    }
    if (time.isPresent()) {
      return table.asOf(id.get(), time.get());
    }
    Version<Attributes> last =
        table.records().get(id.get()).orElseGet(() -> table.existing(id.get()));
    if (last.status() != Version.Status.LIVE) {
      throw new NotFoundException(
          name
              + ": it was "
              + last.status().name().toLowerCase(Locale.ROOT)
              + " at "
              + last.time()
              + ", by version "
              + last.number(),
          null);
    }
    return last;
  }

  private void show(Object found) {
    if (flags().json) {
      terminal().line(Json.of(subject().type()).writeValueAsBytes(found));
      return;
    }
    try (Rows<List<?>> rows = rows(cells -> cells, "FIELD", "VALUE")) {
      Cells.fields(found).forEach((name, value) -> rows.add(List.of(name, value)));
    }
  }
}
