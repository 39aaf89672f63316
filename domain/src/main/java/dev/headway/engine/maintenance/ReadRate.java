package dev.headway.engine.maintenance;

import dev.headway.checks.ScanOptions;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Timing;
import dev.headway.port.Entry;
import dev.headway.state.Attributes;
import java.util.List;

/** Holds a scan to its limits on items and on read units. */
public final class ReadRate {

  private final Timing timing;
  private final Object subject;
  private final ScanOptions options;
  private final long start;
  private long items;
  private double units;

  /** Starts counting now. */
  public ReadRate(Timing timing, Object subject, ScanOptions options) {
    this.timing = timing;
    this.subject = subject;
    this.options = options;
    this.start = timing.scheduler().nanoTime();
  }

  /** Returns a rate that never waits, for the check of one record. */
  public static ReadRate unlimited(Timing timing, Object subject) {
    return new ReadRate(
        timing,
        subject,
        ScanOptions.defaults()
            .withItemsPerSecond(Integer.MAX_VALUE)
            .withReadUnitsPerSecond(Integer.MAX_VALUE));
  }

  /** Returns about how many read units a consistent read of an item with that state takes. */
  public static double units(Attributes state) {
    return Sizes.readUnits(Sizes.item(state));
  }

  /** Like {@link #count}, for entries that one query returned. */
  public void countQuery(List<? extends Entry> entries) {
    count(entries.size(), Sizes.readUnits(entries.stream().mapToLong(Sizes::item).sum()));
  }

  /** Waits until all earlier reads are within the limits, and counts these. */
  public void count(long moreItems, double moreUnits) {
    double seconds =
        Math.max((double) items / options.itemsPerSecond(), units / options.readUnitsPerSecond());
    long early = (long) (seconds * 1e9) - (timing.scheduler().nanoTime() - start);
    if (early > 0) {
      timing.sleep(subject, early);
    }
    owe(moreItems, moreUnits);
  }

  /** Counts what the next wait is to cover. */
  public void owe(long moreItems, double moreUnits) {
    items += moreItems;
    units += moreUnits;
  }

  long items() {
    return items;
  }

  /** Returns how many items to ask for, so that a page takes at most about a second's worth. */
  public int pageSize(int largest) {
    double affordable =
        options.readUnitsPerSecond() * (items == 0 ? 1 : items / Math.max(1, units));
    long most = Math.min(options.maxItems(), Math.min(largest, options.itemsPerSecond()));
    return (int) Math.max(1, Math.min((double) most, affordable));
  }
}
