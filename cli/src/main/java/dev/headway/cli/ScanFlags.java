package dev.headway.cli;

import dev.headway.checks.ScanOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a verb that scans the table. */
final class ScanFlags {
  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "The most items to read in a second; 0 for no limit. Default: 1000.")
  @Nullable Integer rate;

  @Option(
      names = "--read-units",
      paramLabel = "N",
      description = "The most read units in a second; 0 for no limit. Default: half the rate.")
  @Nullable Integer readUnits;

  @Option(
      names = "--max-items",
      paramLabel = "N",
      description = "Stops after about that many of the table's items, and prints a cursor.")
  long maxItems = Long.MAX_VALUE;

  @Option(
      names = {"--cursor", "--resume"},
      paramLabel = "TEXT",
      description = "Goes on from the cursor that an earlier run printed.")
  @Nullable String cursor;

  ScanOptions options() {
    Exit.check(
        (rate == null || rate >= 0) && (readUnits == null || readUnits >= 0) && maxItems > 0,
        "--rate and --read-units must not be negative, and --max-items must be positive");
    int items = rate == null ? ScanOptions.defaults().itemsPerSecond() : rate;
    int units = readUnits == null ? items - items / 2 : readUnits;
    ScanOptions options =
        ScanOptions.defaults()
            .withItemsPerSecond(items == 0 ? Integer.MAX_VALUE : items)
            .withReadUnitsPerSecond(units == 0 ? Integer.MAX_VALUE : units)
            .withMaxItems(maxItems);
    return cursor == null || cursor.isBlank() ? options : options.withCursor(cursor);
  }
}
