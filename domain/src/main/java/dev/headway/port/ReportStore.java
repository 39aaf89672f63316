package dev.headway.port;

import dev.headway.port.StoredReport.Place;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@link VersionStore} that holds time-based versions. Its general rules apply. */
public interface ReportStore {
  /**
   * An adapter adds this name to the note of a timeline's head that is stored in an earlier format,
   * so that it is written again.
   */
  String OUTDATED = "outdated";

  /** Returns the finest time that a report's key can hold. */
  default ChronoUnit timePrecision() {
    return ChronoUnit.NANOS;
  }

  /**
   * Duty V9. Stores the report unless one with another state has its place.
   *
   * @return whether it is stored
   */
  boolean put(StoredReport report, Duration timeout);

  /**
   * Duty V10. Returns up to {@code limit} reports from place {@code first} to {@code last}
   * inclusive, descending if {@code first} is the greater, and nothing else of that partition.
   *
   * @param after where an earlier slice of the same range said to resume, or null
   */
  Slice<StoredReport, Attributes> reports(
      RecordKey key,
      Place first,
      Place last,
      @Nullable Attributes after,
      int limit,
      Duration timeout);

  /** Returns the position that resumes a range after that report. */
  Attributes positionOf(StoredReport report);

  /** Deletes up to {@link VersionStore#WRITE_BATCH} reports, and returns those that it did not. */
  List<StoredReport> deleteReports(List<StoredReport> reports, Duration timeout);
}
