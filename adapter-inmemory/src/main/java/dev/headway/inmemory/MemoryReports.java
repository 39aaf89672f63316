package dev.headway.inmemory;

import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reports of a {@link MemoryVersionStore}. */
class MemoryReports implements ReportStore {
  final Shelves shelves;
  final Mishaps mishaps;

  MemoryReports(Shelves shelves, Mishaps mishaps) {
    this.mishaps = mishaps;
    this.shelves = shelves;
  }

  @Override
  public boolean put(StoredReport report, Duration timeout) {
    mishaps.checkUp();
    StoredReport kept =
        shelves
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
    Place previous =
        after == null ? null : new Place(Instant.parse(after.text("time")), after.text("slot"));
    return Slices.take(
        Slices.after(Slices.range(shelves.reading(key).reports, first, last), previous).values(),
        limit,
        this::positionOf);
  }

  @Override
  public Attributes positionOf(StoredReport report) {
    return Attributes.builder(2)
        .put("slot", report.place().slot())
        .put("time", report.place().time().toString())
        .build();
  }

  @Override
  public List<StoredReport> deleteReports(List<StoredReport> reports, Duration timeout) {
    reports.forEach(report -> shelves.reading(report.key()).reports.remove(report.place()));
    return List.of();
  }
}
