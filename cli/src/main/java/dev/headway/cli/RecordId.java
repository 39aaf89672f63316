package dev.headway.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The id of a record, a timeline or a conversation, as the first parameter or as a flag. */
final class RecordId {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ID",
      description = "Whose it is about. Give one that begins with a dash as --id=ID.")
  @Nullable String parameter;

  @Option(names = "--id", paramLabel = "ID", description = "The same, as a flag.")
  @Nullable String flag;

  Optional<String> find() {
    Exit.check(parameter == null || flag == null, "the id is given twice");
    return Optional.ofNullable(flag == null ? parameter : flag);
  }

  String get() {
    return find().orElseThrow(() -> new Exit(Exit.USAGE, "give the id after the verb"));
  }
}
