package dev.headway.inmemory;

import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.state.Attributes;
import java.time.Duration;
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
    StoredReport kept =
        table
            .writing(report.key())
            .reports
            .merge(
                report.place(),
                report,
                (there, given) ->
                    there.state().normalised().equals(given.state().normalised()) ? given : there);
    return report.equals(kept);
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
