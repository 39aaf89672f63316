package dev.headway.cli;

import dev.headway.port.Needs;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ensure-table}. */
@Command(
    name = "ensure-table",
    description =
        "Creates the table, or checks the one that exists against the layout. It adds no derived index.")
final class EnsureTableCommand extends Verb {
  @Option(names = "--stream", description = "Turns the stream on, for the change feed.")
  boolean stream;

  @Option(names = "--ttl", description = "Turns TTL on, for retention by age.")
  boolean ttl;

  @Option(
      names = "--conversations",
      description = "Adds the activity index to a table that lacks it.")
  boolean conversations;

  @Override
  boolean needsStream() {
    return stream;
  }

  @Override
  int run(OpenTable table) {
    boolean found = table.approximateItems().isPresent();
    table.storage.prepare(new Needs(Map.of(), conversations, false, ttl));
    terminal()
        .say(
            "Table "
                + table
                + (found ? " was there, and" : " was not found before, and now")
                + " is ready.");
    return Exit.DONE;
  }
}
