package dev.headway.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectWriter;

/**
 * Writes values as the rows of a table, or as JSON Lines.
 *
 * @param <T> a value
 */
final class Rows<T> implements AutoCloseable {
  /** The columns fit the first rows, so that memory does not grow with the rest. */
  private static final int MEASURED_ROWS = 200;

  /** A longer cell pushes the rest of its own row aside, and not the whole column. */
  private static final int WIDEST = 48;

  private final Terminal terminal;
  private final @Nullable ObjectWriter json;
  private final Function<T, List<?>> cells;
  private final List<List<String>> waiting = new ArrayList<>();
  private final int[] widths;
  private long count;

  /** Writes JSON if it is given a writer, and otherwise a table under those headings. */
  Rows(
      Terminal terminal,
      @Nullable ObjectWriter json,
      Function<T, List<?>> cells,
      String... headings) {
    this.terminal = terminal;
    this.json = json;
    this.cells = cells;
    this.widths = new int[headings.length];
    waiting.add(List.of(headings));
  }

  void add(T value) {
    count++;
    if (json != null) {
      terminal.line(json.writeValueAsBytes(value));
      return;
    }
    waiting.add(
        cells.apply(value).stream().map(cell -> Terminal.visible(cell.toString())).toList());
    if (waiting.size() > MEASURED_ROWS) {
      flush();
    }
  }

  long count() {
    return count;
  }

  /** Writes the rows so far. */
  void flush() {
    if (json == null && count > 0) {
      for (List<String> row : waiting) {
        Arrays.setAll(
            widths, column -> Math.max(widths[column], Math.min(WIDEST, row.get(column).length())));
      }
      waiting.forEach(
          row ->
              terminal.line(
                  IntStream.range(0, widths.length)
                      .mapToObj(
                          column ->
                              row.get(column)
                                  + " "
                                      .repeat(
                                          Math.max(0, widths[column] - row.get(column).length())))
                      .collect(Collectors.joining("  "))
                      .stripTrailing()));
      waiting.clear();
    }
    terminal.flush();
  }

  @Override
  public void close() {
    flush();
  }
}
