package dev.headway.engine.timelines;

import dev.headway.engine.paging.PageLimit;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.time.Deadline;
import dev.headway.port.Slice;
import dev.headway.port.StoredReport;
import dev.headway.state.Attributes;
import dev.headway.timelines.Report;
import dev.headway.timelines.Reports;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A timeline's reports as a list, without the expired ones and with equal ones at an instant as
 * one.
 */
final class StoredReports<T> extends Pager<Report<T>> implements Reports<T> {
  private final ReportRange range;
  private final Function<StoredReport, Report<T>> decode;
  private final boolean descending;

  StoredReports(ReportRange range, Function<StoredReport, Report<T>> decode, boolean descending) {
    super(range.engine().timing());
    this.range = range;
    this.decode = decode;
    this.descending = descending;
  }

  @Override
  public Reports<T> oldestFirst() {
    return new StoredReports<>(range, decode, false);
  }

  @Override
  public Reports<T> newestFirst() {
    return new StoredReports<>(range, decode, true);
  }

  @Override
  public Reports<T> between(Instant start, Instant end) {
    checkRange(range.key(), start, end);
    return new StoredReports<>(range.within(start, end), decode, descending);
  }

  @Override
  protected String scope() {
    return range.key()
        + " reports ("
        + range.from()
        + " to "
        + range.to()
        + (descending ? ", newest first)" : ", oldest first)");
  }

  @Override
  protected Slice<Report<T>, Attributes> read(
      @Nullable Attributes position, PageLimit page, Deadline deadline) {
    int limit = page.items();
    Attributes after = position == null ? null : position.get("after", Attributes.class);
    DuplicateFilter duplicates = new DuplicateFilter(position);
    List<Report<T>> found = new ArrayList<>();
    // One more than is needed tells whether this is the last page.
    for (int size = limit + 1; ; size = MAX_PAGE_SIZE) {
      Slice<StoredReport, Attributes> slice = range.items(descending, after, size, deadline);
      StoredReport previous = null;
      for (StoredReport report : slice.items()) {
        if (previous != null && found.size() == limit) {
          return new Slice<>(
              found, duplicates.position(range.engine().store().positionOf(previous)));
        }
        if (range.isKept(report) && duplicates.isFirst(report)) {
          found.add(decode.apply(report));
        }
        previous = report;
      }
      after = slice.resume();
      if (after == null || !found.isEmpty()) {
        return new Slice<>(found, after == null ? null : duplicates.position(after));
      }
    }
  }
}
