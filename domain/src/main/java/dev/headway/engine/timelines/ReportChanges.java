package dev.headway.engine.timelines;

import dev.headway.engine.Engine;
import dev.headway.engine.feed.ChangeSource;
import dev.headway.engine.feed.Delivery;
import dev.headway.engine.feed.Replayed;
import dev.headway.engine.listing.ScanPlan;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.internal.encoding.Digest;
import dev.headway.port.ItemChange;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport;
import dev.headway.timelines.Report;
import dev.headway.timelines.ReportChange;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** The changes of one type of timeline, which are those of its reports' items. */
record ReportChanges<T>(ScanPlan<StoredReport> plan, Function<StoredReport, Report<T>> decode)
    implements ChangeSource<ReportChange<T>, StoredReport> {
  ReportChanges(Engine engine, String type, Function<StoredReport, Report<T>> decode) {
    this(ReportAssembler.plan(engine, type), decode);
  }

  @Override
  public void decode(ItemChange change, Replayed replayed, Delivery<ReportChange<T>> delivery) {
    if (change instanceof ItemChange.OfReport write) {
      StoredReport report = write.report();
      delivery.deliver(
          () -> subject(report),
          () ->
              write.removed() || !replayed.mayBeAhead() || isStored(report)
                  ? Optional.of(change(report, write.removed(), false))
                  : Optional.empty());
    }
  }

  @Override
  public void replay(
      StoredReport report, Replayed replayed, ReadRate rate, Delivery<ReportChange<T>> delivery) {
    delivery.deliver(() -> subject(report), () -> Optional.of(change(report, false, true)));
  }

  private boolean isStored(StoredReport report) {
    Instant time = report.place().time();
    return new ReportRange(plan.engine(), report.key(), time, time)
        .toList(plan.engine().timing().deadline()).stream()
            .anyMatch(
                stored ->
                    stored.place().equals(report.place()) && stored.state().equals(report.state()));
  }

  /**
   * A report is its time and its state, so equal ones at one instant have one id, as they are one
   * in its timeline.
   */
  private ReportChange<T> change(StoredReport report, boolean removed, boolean replayed) {
    RecordKey key = report.key();
    String reportId =
        ChangeSource.changeId(key, report.place().time() + " " + Digest.text(report.state()));
    return new ReportChange<>(
        removed ? ChangeSource.changeId(key, "removed " + reportId) : reportId,
        key.id(),
        report.place().time(),
        reportId,
        removed ? Optional.empty() : Optional.of(decode.apply(report).state()),
        replayed);
  }

  private static String subject(StoredReport report) {
    return report.key() + " at " + report.place().time();
  }
}
