package dev.headway.cli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;
import tools.jackson.databind.ObjectWriter;

/** A verb, which runs on the open table and returns its exit code. */
abstract class Verb implements Callable<Integer> {
  @ParentCommand @Nullable Main parent;

  abstract int run(OpenTable table);

  /** Returns whether it needs the table's stream. */
  boolean needsStream() {
    return false;
  }

  @Override
  public Integer call() {
    try (OpenTable table = new OpenTable(flags(), needsStream())) {
      return run(table);
    } finally {
      terminal().flush();
    }
  }

  Main flags() {
    return requireNonNull(parent);
  }

  Subject subject() {
    return flags().subject;
  }

  Terminal terminal() {
    return flags().terminal;
  }

  /** Returns the rows of a table with those headings, or with {@code --json} the lines. */
  <T> Rows<T> rows(Function<T, List<?>> cells, String... headings) {
    ObjectWriter json = flags().json ? Json.of(subject().type()) : null;
    return new Rows<>(terminal(), json, cells, headings);
  }
}
