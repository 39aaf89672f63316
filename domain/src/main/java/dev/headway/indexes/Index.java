package dev.headway.indexes;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.sizes.ShardCount;
import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Names;
import dev.headway.port.IndexRef;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A global secondary index whose keys are a function of a record. Every write sets them in the same
 * write as the state. Immutable: each {@code with} method returns a copy.
 *
 * <pre>{@code
 * Index<Wallet> byOwner =
 *     Index.of("GSI2", (id, wallet, time) -> IndexKeys.of(Key.of(wallet.owner()), Key.of(time)));
 * }</pre>
 *
 * @param <T> the state's type
 */
public final class Index<T> {
  /** The most shards of an index. */
  public static final int MAX_SHARDS = ShardCount.MAX;

  private static final int MAX_ATTRIBUTE_BYTES = 255;

  /**
   * Computes the keys. It must give the same keys for the same arguments.
   *
   * @param <T> the state's type
   */
  @FunctionalInterface
  public interface KeyFunction<T> {
    /**
     * Returns the keys of a state that was written at that time; empty to leave it out of the
     * index.
     */
    Optional<IndexKeys> keys(String id, T state, Instant time);
  }

  private final IndexRef ref;
  private final KeyFunction<T> function;
  private final int shards;
  private final boolean holdsState;

  private Index(IndexRef ref, KeyFunction<T> function, int shards, boolean holdsState) {
    this.ref = ref;
    this.function = function;
    this.shards = shards;
    this.holdsState = holdsState;
  }

  /**
   * Declares the index with that name in the table, on the attributes {@code namePK} and {@code
   * nameSK}.
   */
  public static <T> Index<T> of(String name, KeyFunction<T> function) {
    if (!name.matches("[a-zA-Z0-9_.-]{3,253}")) {
      throw new InvalidInputException(
          "index " + name + ": a name is 3 to 253 letters, digits, '_', '.' and '-'", null);
    }
    return new Index<>(
        new IndexRef(name, name + "PK", name + "SK"),
        requireNonNull(function, "function"),
        1,
        false);
  }

  /** Names its two key attributes. */
  public Index<T> withAttributes(String partitionKey, String sortKey) {
    Stream.of(partitionKey, sortKey)
        .forEach(name -> Names.check(this, "attribute name", name, MAX_ATTRIBUTE_BYTES));
    if (partitionKey.equals(sortKey)) {
      throw new InvalidInputException(this + ": its two keys need two attributes", null);
    }
    return new Index<>(
        new IndexRef(ref.name(), partitionKey, sortKey), function, shards, holdsState);
  }

  /**
   * Spreads each partition key over that many, by record id, for more than 1,000 writes a second to
   * it. A query merges them. After a change of the number, run {@code repairIndexes}.
   */
  public Index<T> withShards(int count) {
    return new Index<>(ref, function, ShardCount.check(this, count), holdsState);
  }

  /**
   * Copies the state into the index. A page then takes one request and not two, but shows states
   * that may be a moment old, and every write of a record is billed again in the index.
   */
  public Index<T> withState() {
    return new Index<>(ref, function, shards, true);
  }

  /** Returns its names in the table. */
  public IndexRef ref() {
    return ref;
  }

  /** Returns its function. */
  public KeyFunction<T> function() {
    return function;
  }

  /** Returns its number of shards. */
  public int shards() {
    return shards;
  }

  /** Returns whether it holds a copy of the state. */
  public boolean holdsState() {
    return holdsState;
  }

  @Override
  public String toString() {
    return "index " + ref.name();
  }
}
