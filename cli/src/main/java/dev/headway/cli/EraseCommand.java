package dev.headway.cli;

import dev.headway.conversations.Inbox;
import dev.headway.errors.NotFoundException;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.timelines.Timeline;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code erase}. */
@Command(
    name = "erase",
    description =
        "Removes every stored state of a record, a timeline or a conversation. It cannot be undone.")
final class EraseCommand extends Verb {
  @Mixin final RecordId id = new RecordId();

  @Option(
      names = {"--yes", "-y"},
      description = "Does not ask first.")
  boolean yes;

  @Option(
      names = "--author",
      paramLabel = "TEXT",
      description = "Who erases a record, for the version that says so.")
  @Nullable String author;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why.")
  @Nullable String reason;

  @Override
  int run(OpenTable table) {
    Subject.Kind kind = subject().kind();
    Exit.check(
        kind == Subject.Kind.RECORD || (author == null && reason == null),
        "--author and --reason are only for records");
    String name = kind.name().toLowerCase(Locale.ROOT) + " " + subject().type() + "#" + id.get();
    Runnable erase =
        switch (kind) {
          case RECORD -> () -> eraseRecord(table.records());
          case TIMELINE -> () -> eraseTimeline(table.timelines());
          case CONVERSATION -> {
            Inbox<Attributes> inbox = table.inbox();
            yield () -> inbox.erase(id.get());
          }
        };
    Exit.check(
        yes
            || terminal()
                .ask(
                    "Erase "
                        + name
                        + " in table "
                        + table
                        + ", with all its history? This cannot be undone. [y/N]")
                .matches("(?i)y|yes"),
        "nothing was erased; answer yes, or give --yes");
    erase.run();
    terminal().say("Erased " + name + ".");
    return Exit.DONE;
  }

  private void eraseRecord(Records<Attributes> records) {
    WriteOptions options =
        author == null ? WriteOptions.defaults() : WriteOptions.defaults().withAuthor(author);
    try {
      Version<Attributes> erased =
          records.erase(id.get(), reason == null ? options : options.withReason(reason));
      if (flags().json) {
        terminal().line(Json.of(subject().type()).writeValueAsBytes(erased));
      }
    } catch (NotFoundException e) {
      throw subject().notFound(id.get(), "it does not exist");
    }
  }

  /** It erases in any case, since reports that have expired are stored and not shown. */
  private void eraseTimeline(Timeline<Attributes> timelines) {
    boolean hadReports = timelines.latest(id.get()).isPresent();
    timelines.erase(id.get());
    if (!hadReports) {
      throw subject().notFound(id.get(), "it had no report");
    }
  }
}
