package dev.headway.timelines;

import dev.headway.checks.IndexUpkeep;
import dev.headway.checks.ScanOptions;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.Subscription;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.paging.TableListing;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The timelines of one type, such as one for each device. Thread-safe. Late reports fall into
 * place, and repeating a report adds nothing, so a write that throws {@link
 * OutcomeUnknownException} can simply be made again for the same time.
 *
 * @param <T> the state's type
 */
public interface Timeline<T> extends IndexUpkeep {
  /** Stores a report at the instance's current time. */
  Report<T> record(String id, T state);

  /**
   * Stores a report, and moves the current-state item forward if there is one. It returns when both
   * are written.
   *
   * @throws InvalidInputException if the time is further ahead than the options' skew
   */
  Report<T> record(String id, Instant time, T state);

  /** Like {@link #record(String, Instant, Object)}. The offset is not kept. */
  default Report<T> record(String id, OffsetDateTime time, T state) {
    return record(id, time.toInstant(), state);
  }

  /**
   * Stores reports in parallel, each with a deadline of its own, and answers for each in order.
   *
   * @throws StoreRejectedException at once if the store refuses for good; some may be stored by
   *     then
   */
  List<Loaded<T>> recordAll(List<Report<T>> reports);

  /** Returns the report with the highest time; of several at that time, the last to be stored. */
  Optional<Report<T>> latest(String id);

  /**
   * Returns the {@linkplain #latest latest} report of each of these timelines that has one, in the
   * order given. They are read in parallel.
   */
  Map<String, Report<T>> latestOfEach(Collection<String> ids);

  /** Returns the last report at or before that time. */
  Optional<Report<T>> asOf(String id, Instant time);

  /** Returns a timeline's reports. */
  Reports<T> reports(String id);

  /** Returns the {@linkplain #latest latest} report of every timeline of this type. */
  TableListing<Report<T>> all(ScanOptions options);

  /** Returns the reports of every timeline of this type, each oldest first. */
  TableListing<Report<T>> allReports(ScanOptions options);

  /**
   * Returns a subscription to the new and the removed reports of this type. Nothing is read until
   * it is followed.
   */
  Subscription onChange(ChangeHandler<? super ReportChange<T>> handler);

  /** Returns the current reports that have that partition key in one of this type's indexes. */
  IndexQuery<Report<T>> query(Index<T> index, Key partition);

  /**
   * Deletes the reports at that instant. A current state that was one of them falls back to the
   * latest.
   */
  void deleteAt(String id, Instant time);

  /**
   * Deletes all of a timeline's reports and its current state. A timeline has no floor, so this
   * covers the reports that are no longer in flight when it begins.
   */
  void erase(String id);

  /**
   * Stops requiring an index that {@link #repairIndexes} has filled, so that instances which start
   * afterwards may write without declaring it.
   *
   * @throws NotFoundException if no such index is required
   */
  void releaseIndex(String name);
}
