package dev.headway.port;

import dev.headway.errors.HeadwayException;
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
 * <p>Every method is thread-safe, makes one attempt and ends within its timeout. It throws {@link
 * StoreUnavailableException} for a failure that may pass, and a {@link HeadwayException} for one
 * that will not. Every read is strongly consistent, except {@link #query} and {@link #scan}. A
 * position comes from a user's cursor, so a method that is given one which it cannot have made for
 * that list throws {@link IllegalArgumentException}.
 */
public interface VersionStore extends ReportStore {
  /** Starts the names of the library's own attributes. */
  String RESERVED_PREFIX = "hw_";

  /** The most that one call is given to write or delete. */
  int WRITE_BATCH = 25;

  /** The most that {@link #heads}, {@link #markers} and {@link #missing} are asked for at once. */
  int READ_BATCH = 100;

  /** Returns whether commits come with their entries, or leave them to {@link #write}. */
  HistoryMode historyMode();

  /**
   * Returns whether no call ever waits, so that a caller may run its own commit and not hand it
   * over.
   */
  default boolean isLocal() {
    return false;
  }

  /**
   * Returns whether the store uses this attribute name itself, so that no state may. By default
   * these are the names of DynamoDB's default layout, so that a state which passes here passes
   * there.
   */
  default boolean reserves(String attribute) {
    return switch (attribute) {
      case "PK", "SK", "Latest", "GSI1PK", "GSI1SK" -> true;
      default -> attribute.startsWith(RESERVED_PREFIX);
    };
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
   * Duty V2. Applies the commits only if each stored token equals its base's, so that sending them
   * again is always safe.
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
   */
  Head claim(RecordKey key, Duration timeout);

  /**
   * Duty V6. Returns up to {@code limit} version items from number {@code first} to {@code last}
   * inclusive, in number order, descending if {@code first} is the greater.
   *
   * <p>Duty V7. If it stops early, it says so by resuming at the first number not yet looked at.
   */
  Slice<StoredVersion, Long> versions(
      RecordKey key, long first, long last, int limit, Duration timeout);

  /** Returns the item of one version. */
  Optional<StoredVersion> version(RecordKey key, long number, Duration timeout);

  /** Returns the marker items of these request ids. One that is left out does not exist. */
  List<Marker> markers(RecordKey key, Set<String> requestIds, Duration timeout);

  /** Returns up to {@code limit} of all the record's marker items, after that request id's. */
  Slice<Marker, String> allMarkers(
      RecordKey key, @Nullable String after, int limit, Duration timeout);

  /**
   * Duty V8. Returns those of these distinct entries whose items it did not see, or saw {@linkplain
   * Entry#isNotOwnedBy with another owner}.
   */
  List<Entry> missing(List<Entry> entries, Duration timeout);

  /**
   * Duty V8. Stores the items of these distinct, committed entries, and returns those that it did
   * not.
   */
  List<Entry> write(List<Entry> entries, Duration timeout);

  /** Duty V8. Deletes the items of these distinct entries, and returns those that it did not. */
  List<Entry> delete(List<Entry> entries, Duration timeout);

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
}
