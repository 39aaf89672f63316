package dev.headway.engine.timelines;

import dev.headway.engine.Engine;
import dev.headway.engine.listing.Assembler;
import dev.headway.engine.listing.ScanPlan;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.sizes.Sizes;
import dev.headway.paging.Listing;
import dev.headway.port.RecordKey;
import dev.headway.port.ScannedItem;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lists each timeline's reports as its own list shows them: from the items of a scan, or else from
 * that list.
 */
final class ReportAssembler implements Assembler<StoredReport> {
  private final Engine engine;
  private final String type;
  private final ReadRate rate;

  private @Nullable RecordKey open;
  private DuplicateFilter duplicates = new DuplicateFilter(null);

  /** The last of its reports that was looked at. */
  private StoredReport.@Nullable Place place;

  /** The reports that were read last, where the scan does not give them. */
  private final Queue<StoredReport> read = new ArrayDeque<>();

  private boolean reading;
  private @Nullable Attributes readAfter;

  private ReportAssembler(Engine engine, String type, ReadRate rate) {
    this.engine = engine;
    this.type = type;
    this.rate = rate;
  }

  static ScanPlan<StoredReport> plan(Engine engine, String type) {
    return new ScanPlan<>(
        engine,
        RecordKey.Kind.TIMELINE,
        type,
        true,
        rate -> new ReportAssembler(engine, type, rate));
  }

  /** An item that is only a key is passed once all its timeline's reports have been read. */
  @Override
  public boolean step(@Nullable ScannedItem item, Consumer<StoredReport> out) {
    if (item == null) {
      return true;
    }
    if (!item.key().equals(open)) {
      open = item.key();
      duplicates = new DuplicateFilter(null);
      place = null;
    }
    ReportRange range = ReportRange.all(engine, item.key());
    if (item instanceof ScannedItem.OfReport found) {
      offer(range, found.report(), out);
    } else if (!read.isEmpty()) {
      offer(range, read.remove(), out);
      return false;
    } else if (!reading || readAfter != null) {
      Slice<StoredReport, Attributes> slice =
          range
              .within(place == null || reading ? range.from() : place.time(), range.to())
              .items(false, readAfter, Listing.MAX_PAGE_SIZE, engine.timing().deadline());
      rate.count(
          slice.items().size(),
          Sizes.readUnits(
              slice.items().stream().mapToLong(report -> Sizes.item(report.state())).sum()));
      read.addAll(slice.items());
      readAfter = slice.resume();
      reading = true;
      return false;
    }
    reading = false;
    return true;
  }

  @Override
  public @Nullable Attributes position() {
    return open == null || place == null
        ? null
        : duplicates.position(place.toPosition()).with("id", new Value.Text(open.id()));
  }

  @Override
  public void resume(Attributes position) {
    open = ScanPlan.key(RecordKey.Kind.TIMELINE, type, position);
    duplicates = new DuplicateFilter(position);
    place = StoredReport.Place.fromPosition(position.get("after", Attributes.class));
  }

  @Override
  public boolean skip(@Nullable ScannedItem item) {
    read.clear();
    readAfter = null;
    reading = false;
    return true;
  }

  private void offer(ReportRange range, StoredReport report, Consumer<StoredReport> out) {
    if (place == null || report.place().compareTo(place) > 0) {
      place = report.place();
      if (range.isKept(report) && duplicates.isFirst(report)) {
        out.accept(report);
      }
    }
  }
}
