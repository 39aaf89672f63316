package dev.headway.records;

import dev.headway.checks.Finding;
import dev.headway.checks.IndexUpkeep;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.Subscription;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.paging.TableListing;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The records of one type. Thread-safe.
 *
 * <p>A write that returns was applied exactly once. One that throws a {@link HeadwayException} was
 * not and never will be, unless it is an {@link OutcomeUnknownException}. Every call ends by its
 * deadline.
 *
 * <p>A function may run on one of the library's threads, and runs again if another process wrote
 * first, so it should be quick, use no thread-locals and have no side effects. It may not call the
 * library for the same record.
 *
 * @param <T> the state's type
 */
public interface Records<T> extends IndexUpkeep {
  /** Creates a record with the default options. */
  default Version<T> create(String id, T state) {
    return create(id, state, WriteOptions.defaults());
  }

  /**
   * Creates a record. After a delete or an erase, its numbers go on.
   *
   * @throws AlreadyExistsException if there is one with that id
   */
  Version<T> create(String id, T state, WriteOptions options);

  /** Updates a record with the default options. */
  default Version<T> update(String id, UnaryOperator<T> function) {
    return update(id, function, WriteOptions.defaults());
  }

  /**
   * Writes what {@code function} makes of the current state as the next version, even if it is
   * equal.
   *
   * @throws NotFoundException if there is no such record
   * @throws VersionMismatchException if the options expect another version
   * @throws FunctionFailedException if the function throws or returns null
   */
  Version<T> update(String id, UnaryOperator<T> function, WriteOptions options);

  /** Creates or updates a record with the default options. */
  default Version<T> createOrUpdate(String id, Function<Optional<T>, T> function) {
    return createOrUpdate(id, function, WriteOptions.defaults());
  }

  /** Like {@link #update}, but the function is given an empty value if there is no record yet. */
  Version<T> createOrUpdate(String id, Function<Optional<T>, T> function, WriteOptions options);

  /** Decides on a record with the default options. */
  default <R> Outcome<T, R> decide(
      String id, Class<R> refusalType, Function<T, Decision<T, R>> function) {
    return decide(id, refusalType, function, WriteOptions.defaults());
  }

  /**
   * Like {@link #update}, but the function may also keep the state or refuse.
   *
   * @param refusalType an enum, a string, a record or a sealed family of records. Under a request
   *     id the refusal is stored, in at most 1,024 bytes, so that a repeat gets it too
   */
  <R> Outcome<T, R> decide(
      String id, Class<R> refusalType, Function<T, Decision<T, R>> function, WriteOptions options);

  /**
   * Declares a top-level field as a counter, for {@link #add}. It makes no request and stores
   * nothing.
   *
   * @param field a {@code byte}, {@code short}, {@code int} or {@code long}, one of their boxes, a
   *     {@code BigInteger} or a {@code BigDecimal}
   * @param bounds which hold for adds through this counter, and for no other write
   * @throws InvalidInputException if the state has no such field, or its codec cannot tell
   */
  Counter<T> counter(String field, Bounds bounds);

  /** Like {@link #counter(String, Bounds)}, for a codec that cannot tell the field's Java type. */
  Counter<T> counter(String field, Class<? extends Number> javaType, Bounds bounds);

  /** Adds with the default options. */
  default Outcome<T, OutOfBounds> add(String id, Amounts<T> amounts) {
    return add(id, amounts, WriteOptions.defaults());
  }

  /**
   * Adds to one or more counters as the next version, or refuses if one would end outside its
   * bounds. The outcome is never {@link Outcome.Unchanged}. It has the guarantees of {@link
   * #decide}, but the adds of different processes do not conflict.
   *
   * @throws NotFoundException if there is no such record
   * @throws InvalidInputException if a counter is another type's, its field is null, or the sum is
   *     more than the field's Java type or DynamoDB can hold
   */
  Outcome<T, OutOfBounds> add(String id, Amounts<T> amounts, WriteOptions options);

  /** Reverts with the default options. */
  default Version<T> revert(String id, long number) {
    return revert(id, number, WriteOptions.defaults());
  }

  /**
   * Writes the state of an earlier version as the next one.
   *
   * @throws NotFoundException if there is no such record, or that version is not to be had
   */
  Version<T> revert(String id, long number, WriteOptions options);

  /** Deletes with the default options. */
  default Version<T> delete(String id) {
    return delete(id, WriteOptions.defaults());
  }

  /**
   * Deletes a record, as a version of its own. Its history stays, and it leaves the indexes.
   *
   * @throws NotFoundException if there is no such record
   * @throws VersionMismatchException if the options expect another version
   */
  Version<T> delete(String id, WriteOptions options);

  /** Restores with the default options. */
  default Version<T> restore(String id) {
    return restore(id, WriteOptions.defaults());
  }

  /**
   * Brings a deleted record back with its last state. One that is not deleted stays as it is.
   *
   * @throws NotFoundException if there never was such a record, or it is erased
   */
  Version<T> restore(String id, WriteOptions options);

  /** Erases with the default options. */
  default Version<T> erase(String id) {
    return erase(id, WriteOptions.defaults());
  }

  /**
   * Removes every stored state of a record, deleted or not, and leaves a version that says so.
   * Nothing older can be read from the commit on. It then deletes the items, which takes at least
   * half a second and is bounded only request by request. They are gone once other writers have
   * flushed or, after a crash, once this has run again. It returns when the indexes that copy the
   * state have caught up, and also removes the versions of a head that other code has deleted.
   *
   * @throws NotFoundException if there never was such a record
   */
  Version<T> erase(String id, WriteOptions options);

  /** Names a record for a transaction. */
  Ref<T> ref(String id);

  /** Returns the same writes in a form that does not block. */
  AsyncRecords<T> async();

  /** Returns the current version by a strongly consistent read; empty if there is no record. */
  Optional<Version<T>> get(String id);

  /**
   * Returns the current versions of those of the records that exist, in order, read 100 at a time.
   */
  Map<String, Version<T>> getAll(Collection<String> ids);

  /**
   * Returns the version that was current at that time, by binary search; empty if the record did
   * not exist then. It is {@link Version.Status#PRUNED} if history no longer reaches that far.
   */
  Optional<Version<T>> asOf(String id, Instant time);

  /**
   * Returns the fields that differ between two versions, in path order.
   *
   * @throws NotFoundException if one of them is not to be had
   */
  List<Difference> diff(String id, long from, long to);

  /** Returns the records that have that partition key in one of this type's indexes. */
  IndexQuery<Version<T>> query(Index<T> index, Key partition);

  /** Returns the current version of every record of this type that is not deleted or erased. */
  TableListing<Version<T>> all(ScanOptions options);

  /** Returns the {@linkplain #history history} of every record of this type, each oldest first. */
  TableListing<Version<T>> allVersions(ScanOptions options);

  /**
   * Returns a subscription to each new version of each record of this type. Nothing is read until
   * it is followed.
   */
  Subscription onChange(ChangeHandler<? super VersionChange<T>> handler);

  /** Checks one record's history against its head. It writes nothing. */
  List<Finding> audit(String id);

  /** Checks every record of this type, by a scan of the whole table. */
  ScanReport audit(ScanOptions options);

  /** Like {@link #audit(String)}, and mends what can be mended without inventing data. */
  List<Finding> mend(String id);

  /** Like {@link #audit(ScanOptions)}, and mends what can be mended without inventing data. */
  ScanReport mend(ScanOptions options);

  /**
   * Returns the version with that number, which may be pruned; empty if the record has not reached
   * it.
   */
  Optional<Version<T>> version(String id, long number);

  /** Returns the record's versions. */
  History<T> history(String id);

  /**
   * Returns what became of a request id, without writing. Empty means that it has no answer yet,
   * though a write in flight may still give it one: {@link #settle(String, String)} rules that out.
   */
  Optional<Fate<Version<T>>> lookup(String id, String requestId);

  /**
   * Returns the final answer for a write that threw {@link OutcomeUnknownException}. If the write
   * could still land, this first makes sure that it cannot.
   *
   * @param ticket from {@link OutcomeUnknownException#ticket()}
   */
  Fate<Version<T>> settle(String ticket);

  /** Returns the final answer for the writes under this request id that have ended, or crashed. */
  Fate<Version<T>> settle(String id, String requestId);

  /**
   * Stops requiring an index that {@link #repairIndexes} has filled, so that instances which start
   * afterwards may write without declaring it.
   *
   * @throws NotFoundException if no such index is required
   */
  void releaseIndex(String name);
}
