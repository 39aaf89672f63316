package dev.headway.engine.timelines;

import dev.headway.engine.Engine;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.DamagedDataException;
import dev.headway.internal.encoding.Digest;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Gives the different reports of one instant their order, which is that of their arrival. */
final class ReportSlots {
  /** Sorts after the slots of format 1, which are digests alone. */
  private static final String COUNTED = "|";

  private static final int DIGITS = 8;

  private ReportSlots() {}

  /**
   * Stores a report that has the first place at its instant, and returns it at the place that it
   * got.
   */
  static StoredReport put(Engine engine, StoredReport report, Deadline deadline) {
    if (isStored(engine, report, deadline)) {
      return report;
    }
    Instant time = report.place().time();
    ReportRange instant = new ReportRange(engine, report.key(), time, time);
    List<StoredReport> others = instant.toList(deadline);
    Attributes state = report.state().normalised();
    Optional<StoredReport> same =
        others.stream()
            .filter(other -> instant.isKept(other) && other.state().normalised().equals(state))
            .findFirst();
    if (same.isPresent()) {
      return same.get();
    }
    // Reports that arrive together get one count, and their digests keep them apart.
    long count = 1 + others.stream().mapToLong(ReportSlots::count).max().orElse(0);
    String slot = COUNTED + String.format(Locale.ROOT, "%08d", count) + Digest.text(state);
    StoredReport next =
        new StoredReport(report.key(), new Place(time, slot), report.state(), report.expiresAt());
    if (!isStored(engine, next, deadline)) {
      throw new DamagedDataException(
          report.key() + ": another item has the key of the report at " + time, null);
    }
    return next;
  }

  private static long count(StoredReport report) {
    String slot = report.place().slot();
    return slot.startsWith(COUNTED)
        ? Long.parseLong(slot, COUNTED.length(), COUNTED.length() + DIGITS, 10)
        : 0;
  }

  private static boolean isStored(Engine engine, StoredReport report, Deadline deadline) {
    return engine
        .timing()
        .retry(report.key(), deadline, timeout -> engine.store().put(report, timeout));
  }
}
