package dev.headway.engine.timelines;

import dev.headway.engine.Engine;
import dev.headway.engine.listing.Assembler;
import dev.headway.engine.listing.ScanPlan;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.port.RecordKey;
import dev.headway.port.ScannedItem;
import dev.headway.port.StoredReport;
import dev.headway.state.Attributes;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists each timeline's latest report, which is the last of its items in a scan. */
final class LatestAssembler implements Assembler<StoredReport> {
  private final Engine engine;
  private final String type;
  private final ReadRate rate;

  private @Nullable RecordKey open;
  private @Nullable StoredReport latest;

  /** Whether the scan has not given all of the open timeline's reports. */
  private boolean incomplete;

  private LatestAssembler(Engine engine, String type, ReadRate rate) {
    this.engine = engine;
    this.type = type;
    this.rate = rate;
  }

  static ScanPlan<StoredReport> plan(Engine engine, String type) {
    return new ScanPlan<>(
        engine,
        RecordKey.Kind.TIMELINE,
        type,
        false,
        rate -> new LatestAssembler(engine, type, rate));
  }

  @Override
  public boolean step(@Nullable ScannedItem item, Consumer<StoredReport> out) {
    if (open != null && (item == null || !item.key().equals(open))) {
      if (incomplete) {
        rate.count(0, 1);
        latest = ReportRange.all(engine, open).last(engine.timing().deadline()).orElse(null);
      }
      Optional.ofNullable(latest).ifPresent(out);
      return skip(item);
    }
    if (item != null) {
      open = item.key();
      incomplete |= item instanceof ScannedItem.KeyOnly;
      if (item instanceof ScannedItem.OfReport found
          && ReportRange.all(engine, open).isKept(found.report())) {
        latest = found.report();
      }
    }
    return true;
  }

  @Override
  public @Nullable Attributes position() {
    return open == null ? null : Attributes.builder(1).put("id", open.id()).build();
  }

  @Override
  public void resume(Attributes position) {
    open = ScanPlan.key(RecordKey.Kind.TIMELINE, type, position);
    incomplete = true;
  }

  @Override
  public boolean skip(@Nullable ScannedItem item) {
    open = null;
    latest = null;
    incomplete = false;
    return false;
  }
}
