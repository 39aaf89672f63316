package dev.headway.port;

import dev.headway.errors.HeadwayException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stores heads, numbered versions, request markers and timed reports. The contract kit has a test
 * named after each numbered duty.
 *
 * <p>Every method is thread-safe, makes one attempt and ends within its timeout. It never repeats a
 * request that failed, and if it needs several, they share the timeout through a {@link
 * TimeBudget}. A list or a set that it is given has any size but zero. It throws {@link
 * StoreUnavailableException} for a failure that may pass, and a {@link HeadwayException} for one
 * that will not. Every read is strongly consistent, except {@link #query} and {@link #scan}. A
 * position comes from a user's cursor, so a method that is given one which it cannot have made for
 * that list throws {@link IllegalArgumentException}.
 */
public interface VersionStore extends ReportStore {
  /** Returns whether commits come with their entries, or leave them to {@link #write}. */
  default HistoryMode historyMode() {
    return HistoryMode.AFTER_UPDATE;
  }

  /**
   * Returns whether the store uses this attribute name itself, so that no state may. A store that
   * keeps states apart from its own data reserves none.
   */
  default boolean reserves(String attribute) {
    return false;
  }

  /** Returns the way to add to records without a commit, if the store has one. */
  default Optional<JournalStore> journals() {
    return Optional.empty();
  }

  /**
   * Duty V1. Returns the heads of these distinct records, in order and as they were committed;
   * {@link Head#NONE} where there is none.
   */
  List<Head> heads(List<RecordKey> keys, Duration timeout);

  /** Returns one record's head. */
  default Head head(RecordKey key, Duration timeout) {
    return heads(List.of(key), timeout).get(0);
  }

  /**
   * Duty V2. Applies the commits only if each one {@linkplain Commit#holdsOn holds} on its stored
   * head, so that sending them again is always safe.
   *
   * <p>Duty V3. Applies all of them, with their entries and messages, or none. They are one to a
   * record, in key order. A store that cannot do more than one item atomically throws {@link
   * StoreRejectedException} and names transactions as the cause.
   *
   * <p>Duty V4. Says {@link CommitResult.TryAgain}, or throws, only if this attempt certainly did
   * not land, and {@link CommitResult.Conflict} only if the condition was false. Any doubt is
   * {@link CommitResult.Unknown}.
   */
  CommitResult commit(List<Commit> commits, Duration timeout);

  /**
   * Duty V5. Atomically replaces the head with {@link Head#claimed()} and returns that, so that
   * commits decided on an earlier head fail. With no head, it stores nothing and returns {@link
   * Head#NONE}.
   *
   * <p>By default it reads the head and commits, and fails if another writer comes between. A store
   * that can add to a number atomically should override it, so that a claim succeeds under
   * contention.
   */
  default Head claim(RecordKey key, Duration timeout) {
    return DerivedCalls.claim(this, key, new TimeBudget(timeout));
  }

  /**
   * Duty V6. Returns up to {@code limit} version items from number {@code first} to {@code last}
   * inclusive, in number order, descending if {@code first} is the greater.
   *
   * <p>Duty V7. If it stops early, it says so by resuming at the first number not yet looked at.
   */
  Slice<StoredVersion, Long> versions(
      RecordKey key, long first, long last, int limit, Duration timeout);

  /** Returns the item of one version. */
  default Optional<StoredVersion> version(RecordKey key, long number, Duration timeout) {
    return DerivedCalls.version(this, key, number, timeout);
  }

  /** Returns the marker items of these request ids. One that is left out does not exist. */
  List<Marker> markers(RecordKey key, Set<String> requestIds, Duration timeout);

  /** Returns up to {@code limit} of all the record's marker items, after that request id's. */
  Slice<Marker, String> allMarkers(
      RecordKey key, @Nullable String after, int limit, Duration timeout);

  /**
   * Duty V8. Returns those of these distinct entries whose items it did not see, or saw {@linkplain
   * Entry#isNotOwnedBy with another owner}. By default it reads them one by one, and takes messages
   * for missing, since writing them again changes nothing.
   */
  default List<Entry> missing(List<Entry> entries, Duration timeout) {
    return DerivedCalls.missing(this, entries, new TimeBudget(timeout));
  }

  /**
   * Duty V8. Stores the items of as many of these distinct, committed entries as it can, and
   * returns the rest. A message is given alone, and is stored only if it has no item. If its item
   * has another owner, that is a {@link LayoutMismatchException}.
   */
  List<Entry> write(List<Entry> entries, Duration timeout);

  /** Duty V8. Deletes as many of these distinct items as it can, and returns the rest. */
  List<ItemId> delete(List<ItemId> ids, Duration timeout);

  /**
   * Duty V11. Returns up to {@code limit} heads whose {@link Head#indexed()} puts them in that
   * range, in its order. It may lag behind commits.
   *
   * @param after a hit's position, or where an earlier slice said to resume; null at the start
   */
  Slice<IndexHit, Attributes> query(
      IndexRange range, @Nullable Attributes after, int limit, Duration timeout);

  /**
   * Duty V12. Looks at up to {@code limit} more items of the store, and returns the keys of that
   * kind and type that have a head, a version, a report or a message among them. Slice after slice,
   * it comes to each key once.
   */
  Slice<RecordKey, Attributes> scan(
      RecordKey.Kind kind, String type, @Nullable Attributes after, int limit, Duration timeout);

  /**
   * Duty V13. Looks at up to {@code limit} more items of one segment, by a consistent read, and
   * returns those in the range. The segments together hold each item once. A key's items come
   * together: a head before its versions, and versions and reports in ascending order.
   *
   * <p>By default it gives the next key of {@link #scan}, in the first segment, and the library
   * then reads that key's items. A store whose scan returns whole items should override it.
   */
  default ScannedItem.Batch items(
      ScanRange range, @Nullable Attributes after, int limit, Duration timeout) {
    return DerivedCalls.items(this, range, after, timeout);
  }
}
