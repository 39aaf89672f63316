package dev.headway.inmemory;

import dev.headway.port.ItemChange;
import dev.headway.port.ItemId;
import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The reports of a {@link MemoryVersionStore}. */
class MemoryReports implements ReportStore {
  final MemoryTable table;
  final Mishaps mishaps;

  MemoryReports(MemoryTable table, Mishaps mishaps) {
    this.mishaps = mishaps;
    this.table = table;
  }

  @Override
  public boolean put(StoredReport report, Duration timeout) {
    mishaps.checkUp();
    RecordItems items = table.writing(report.key());
    synchronized (items) {
      StoredReport there = items.reports.get(report.place());
      if (there != null && !there.state().normalised().equals(report.state().normalised())) {
        return false;
      }
      items.reports.put(report.place(), report);
      if (there == null) {
        table.stream.add(new ItemChange.OfReport(report, false));
      }
      return true;
    }
  }

  void delete(ItemId.OfReport id) {
    RecordItems items = table.reading(id.key());
    synchronized (items) {
      Optional.ofNullable(items.reports.remove(id.place()))
          .ifPresent(report -> table.stream.add(new ItemChange.OfReport(report, true)));
    }
  }

  @Override
  public Slice<StoredReport, Attributes> reports(
      RecordKey key,
      Place first,
      Place last,
      @Nullable Attributes after,
      int limit,
      Duration timeout) {
    mishaps.checkUp();
    Place previous = after == null ? null : Place.fromPosition(after);
    return Slices.take(
        Slices.after(Slices.range(table.reading(key).reports, first, last), previous).values(),
        limit,
        this::positionOf);
  }
}
