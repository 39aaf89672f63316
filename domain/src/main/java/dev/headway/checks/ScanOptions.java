package dev.headway.checks;

import dev.headway.errors.InvalidInputException;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * How a scan of the whole table runs. Start from {@link #defaults()}.
 *
 * @param itemsPerSecond the most items that it reads in a second
 * @param readUnitsPerSecond the most read capacity that it takes in a second, which grows with the
 *     size of the items
 * @param maxItems about how many it reads before it stops and returns a cursor
 * @param cursor from an earlier report of the same scan; empty to start at the beginning
 * @param progress told after each page; its cursor is safe to save
 */
public record ScanOptions(
    int itemsPerSecond,
    int readUnitsPerSecond,
    long maxItems,
    Optional<String> cursor,
    Consumer<ScanReport> progress) {
  /** Checks the limits. */
  public ScanOptions {
    if (itemsPerSecond < 1 || readUnitsPerSecond < 1 || maxItems < 1) {
      throw new InvalidInputException(
          "ScanOptions: itemsPerSecond, readUnitsPerSecond and maxItems must be positive", null);
    }
  }

  /** Returns 1,000 items and 500 read units a second, from the beginning to the end. */
  public static ScanOptions defaults() {
    return new ScanOptions(1000, 500, Long.MAX_VALUE, Optional.empty(), report -> {});
  }

  /** Returns a copy with that rate. */
  public ScanOptions withItemsPerSecond(int rate) {
    return new ScanOptions(rate, readUnitsPerSecond, maxItems, cursor, progress);
  }

  /**
   * Returns a copy with that limit. A partition has 3,000 read units a second for all its readers.
   */
  public ScanOptions withReadUnitsPerSecond(int rate) {
    return new ScanOptions(itemsPerSecond, rate, maxItems, cursor, progress);
  }

  /** Returns a copy that stops after about that many items. */
  public ScanOptions withMaxItems(long count) {
    return new ScanOptions(itemsPerSecond, readUnitsPerSecond, count, cursor, progress);
  }

  /** Returns a copy that goes on from that cursor. */
  public ScanOptions withCursor(String from) {
    return new ScanOptions(
        itemsPerSecond, readUnitsPerSecond, maxItems, Optional.of(from), progress);
  }

  /** Returns a copy that reports its progress. */
  public ScanOptions withProgress(Consumer<ScanReport> listener) {
    return new ScanOptions(itemsPerSecond, readUnitsPerSecond, maxItems, cursor, listener);
  }
}
