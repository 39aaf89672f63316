package dev.headway.cli;

import static java.util.Objects.requireNonNull;

import dev.headway.records.Fate;
import dev.headway.records.Version;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code settle}. */
@Command(
    name = "settle",
    description =
        "Gives the final answer for a write whose outcome was unknown. If it could still land, this first makes sure that it cannot.")
final class SettleCommand extends Verb {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TICKET",
      description = "The write's ticket; with --request-id, its record's id.")
  @Nullable String parameter;

  @Option(
      names = {"--ticket", "--id"},
      paramLabel = "TEXT",
      description = "The same, as a flag. Write --ticket=TEXT if it begins with a dash.")
  @Nullable String flag;

  @Option(
      names = "--request-id",
      paramLabel = "TEXT",
      description = "Settles the writes of a record under this request id.")
  @Nullable String requestId;

  /**
   * What became of a write.
   *
   * @param result its version, or its message's number, if it has one
   */
  record Answer(String outcome, Optional<Object> result) {}

  @Override
  int run(OpenTable table) {
    Exit.check(
        (parameter == null) != (flag == null), "give one ticket, or an id with --request-id");
    Fate<?> fate = settle(table, requireNonNull(flag == null ? parameter : flag));
    Answer answer =
        fate instanceof Fate.Applied<?> applied
            ? new Answer(
                "APPLIED",
                Optional.<Object>of(applied.result())
                    .filter(result -> result instanceof Version || result instanceof Long))
            : new Answer(
                fate instanceof Fate.Refused
                    ? "REFUSED"
                    : fate instanceof Fate.Unchanged ? "UNCHANGED" : "NOT_APPLIED",
                Optional.empty());
    if (flags().json) {
      terminal()
          .line(
              (subject().type == null ? Json.MAPPER.writer() : Json.of(subject().type()))
                  .writeValueAsBytes(answer));
    } else {
      terminal()
          .line(
              answer.outcome
                  + answer
                      .result
                      .map(
                          result ->
                              result instanceof Version<?> version
                                  ? " as version " + version.number() + " of " + version.id()
                                  : " as number " + result)
                      .orElse(""));
    }
    return Exit.DONE;
  }

  /** Without a type, it is a transaction's ticket. */
  private Fate<?> settle(OpenTable table, String given) {
    if (requestId != null) {
      var unused = subject().kind("--request-id", Subject.Kind.RECORD);
      if (table.lastVersion(given).isEmpty()) {
        terminal()
            .say(
                "There is no record "
                    + subject().type()
                    + "#"
                    + given
                    + ". Unless the write was to create it, check the id.");
      }
      return table.records().settle(given, requestId);
    }
    if (subject().type == null && subject().kind == null) {
      return table.headway.transactions().settle(given);
    }
    return subject().kind("settle", Subject.Kind.RECORD, Subject.Kind.CONVERSATION)
            == Subject.Kind.RECORD
        ? table.records().settle(given)
        : table.inbox().settle(given);
  }
}
