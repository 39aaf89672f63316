package dev.headway.engine.timelines;

import dev.headway.engine.Engine;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Batches;
import dev.headway.engine.time.Deadline;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.paging.Listing;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored reports of one timeline from one time to another, both included. */
record ReportRange(Engine engine, RecordKey key, Instant from, Instant to) {
  static ReportRange all(Engine engine, RecordKey key) {
    return new ReportRange(engine, key, Timestamps.MIN, Timestamps.MAX);
  }

  ReportRange within(Instant start, Instant end) {
    return new ReportRange(
        engine, key, start.isAfter(from) ? start : from, end.isBefore(to) ? end : to);
  }

  boolean contains(Instant time) {
    return !time.isBefore(from) && !time.isAfter(to);
  }

  /** Returns the last report, by a query for one item unless that one is not to be shown. */
  Optional<StoredReport> last(Deadline deadline) {
    return Pager.all(
            (@Nullable Attributes after) ->
                items(true, after, after == null ? 1 : Listing.MAX_PAGE_SIZE, deadline))
        .filter(this::isKept)
        .findFirst();
  }

  /** Returns every item, the expired ones too. */
  List<StoredReport> toList(Deadline deadline) {
    return Pager.all(
            (@Nullable Attributes after) -> items(false, after, Listing.MAX_PAGE_SIZE, deadline))
        .toList();
  }

  /**
   * Deletes every item, and returns whether there was any. Each request has a deadline of its own.
   */
  boolean deleteAll() {
    boolean any = false;
    Attributes after = null;
    do {
      Slice<StoredReport, Attributes> slice =
          items(false, after, Listing.MAX_PAGE_SIZE, engine.timing().deadline());
      Batches.write(
          engine.timing(),
          key,
          slice.items().stream().map(StoredReport::id).toList(),
          Sizes.WRITE_BATCH,
          engine.store()::delete);
      any |= !slice.items().isEmpty();
      after = slice.resume();
    } while (after != null);
    return any;
  }

  Slice<StoredReport, Attributes> items(
      boolean down, @Nullable Attributes after, int limit, Deadline deadline) {
    // A key is cut to the store's precision, so a start between two keys belongs to the later one.
    ChronoUnit precision = engine.store().timePrecision();
    Instant start =
        from.isAfter(to) || from.truncatedTo(precision).equals(from)
            ? from
            : from.truncatedTo(precision).plus(1, precision);
    if (start.isAfter(to)) {
      return new Slice<>(List.of(), null);
    }
    Place low = Place.firstAt(start);
    Place high = Place.lastAt(to);
    return engine.request(
        key,
        deadline,
        timeout ->
            engine
                .store()
                .reports(key, down ? high : low, down ? low : high, after, limit, timeout));
  }

  boolean isKept(StoredReport report) {
    return !engine.timing().hasExpired(report.expiresAt());
  }
}
