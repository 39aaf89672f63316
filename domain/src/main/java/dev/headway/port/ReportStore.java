package dev.headway.port;

import dev.headway.port.StoredReport.Place;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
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
   * @param after a {@linkplain #positionOf report's position}, or where an earlier slice of the
   *     same range said to resume; null at the start
   */
  Slice<StoredReport, Attributes> reports(
      RecordKey key,
      Place first,
      Place last,
      @Nullable Attributes after,
      int limit,
      Duration timeout);

  /**
   * Returns the position that resumes a range after that report. A store overrides it only if its
   * positions are not {@linkplain Place#toPosition places}.
   */
  default Attributes positionOf(StoredReport report) {
    return report.place().toPosition();
  }
}
