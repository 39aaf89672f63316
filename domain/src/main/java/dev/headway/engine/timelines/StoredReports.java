package dev.headway.engine.timelines;

import dev.headway.engine.commit.Engine;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.time.Batches;
import dev.headway.engine.time.Deadline;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.Timestamps;
import dev.headway.port.VersionStore;
import dev.headway.state.Attributes;
import dev.headway.timelines.Report;
import dev.headway.timelines.Reports;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A timeline's reports as a list, without the expired ones and with equal ones at an instant as
 * one.
 */
final class StoredReports<T> extends Pager<Report<T>> implements Reports<T> {
  private final Engine engine;
  private final RecordKey key;
  private final Function<StoredReport, Report<T>> decode;
  private final Instant from;
  private final Instant to;
  private final boolean descending;

  StoredReports(Engine engine, RecordKey key, Function<StoredReport, Report<T>> decode) {
    this(engine, key, decode, Timestamps.MIN, Timestamps.MAX, false);
  }

  private StoredReports(
      Engine engine,
      RecordKey key,
      Function<StoredReport, Report<T>> decode,
      Instant from,
      Instant to,
      boolean descending) {
    super(engine.timing());
    this.engine = engine;
    this.key = key;
    this.decode = decode;
    this.from = from;
    this.to = to;
    this.descending = descending;
  }

  @Override
  public Reports<T> oldestFirst() {
    return new StoredReports<>(engine, key, decode, from, to, false);
  }

  @Override
  public Reports<T> newestFirst() {
    return new StoredReports<>(engine, key, decode, from, to, true);
  }

  @Override
  public StoredReports<T> between(Instant start, Instant end) {
    checkRange(key, start, end);
    return new StoredReports<>(
        engine,
        key,
        decode,
        start.isAfter(from) ? start : from,
        end.isBefore(to) ? end : to,
        descending);
  }

  /** Returns the last report, by a query for one item unless that one is not to be shown. */
  Optional<StoredReport> last(Deadline deadline) {
    Attributes after = null;
    for (int limit = 1; ; limit = MAX_PAGE_SIZE) {
      Slice<StoredReport, Attributes> slice = items(true, after, limit, deadline);
      Optional<StoredReport> found = slice.items().stream().filter(this::isKept).findFirst();
      after = slice.resume();
      if (found.isPresent() || after == null) {
        return found;
      }
    }
  }

  /** Deletes every item in the range. Each request has a deadline of its own. */
  void deleteAll() {
    Attributes after = null;
    do {
      Slice<StoredReport, Attributes> slice =
          items(false, after, MAX_PAGE_SIZE, engine.timing().deadline());
      Batches.write(
          engine.timing(),
          key,
          slice.items(),
          VersionStore.WRITE_BATCH,
          engine.store()::deleteReports);
      after = slice.resume();
    } while (after != null);
  }

  @Override
  protected String scope() {
    return key
        + " reports ("
        + from
        + " to "
        + to
        + (descending ? ", newest first)" : ", oldest first)");
  }

  @Override
  protected Slice<Report<T>, Attributes> read(
      @Nullable Attributes position, int limit, Deadline deadline) {
    Attributes after = position == null ? null : position.get("after", Attributes.class);
    Twins twins = new Twins(position);
    List<Report<T>> found = new ArrayList<>();
    // One more than is needed tells whether this is the last page.
    for (int size = limit + 1; ; size = MAX_PAGE_SIZE) {
      Slice<StoredReport, Attributes> slice = items(descending, after, size, deadline);
      StoredReport previous = null;
      for (StoredReport report : slice.items()) {
        if (previous != null && found.size() == limit) {
          return new Slice<>(found, twins.position(engine.store().positionOf(previous)));
        }
        if (isKept(report) && twins.isFirst(report)) {
          found.add(decode.apply(report));
        }
        previous = report;
      }
      after = slice.resume();
      if (after == null || !found.isEmpty()) {
        return new Slice<>(found, after == null ? null : twins.position(after));
      }
    }
  }

  private Slice<StoredReport, Attributes> items(
      boolean down, @Nullable Attributes after, int limit, Deadline deadline) {
    // A key is cut to the store's precision, so a start between two keys belongs to the later one.
    ChronoUnit precision = engine.store().timePrecision();
    Instant start =
        from.truncatedTo(precision).equals(from)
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

  private boolean isKept(StoredReport report) {
    return !engine.timing().hasExpired(report.expiresAt());
  }
}
