package dev.headway.engine.indexes;

import dev.headway.engine.Engine;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.NotFoundException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.port.IndexEntry;
import dev.headway.port.IndexRange;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The index side of one type of record or timeline: its queries, and the upkeep of its keys.
 *
 * @param engine the instance
 * @param kind records or timelines
 * @param type the type's name
 * @param indexing its indexes
 * @param required those that its writers must keep
 * @param timeOf the time that index functions are given for a head's newest version
 */
public record IndexedType(
    Engine engine,
    RecordKey.Kind kind,
    String type,
    Indexing indexing,
    RequiredIndexes.OfType required,
    Function<StoredVersion, Instant> timeOf) {

  /**
   * Returns one partition of an index, with each record as {@code item} makes it and {@code id}
   * names it.
   */
  public <E> IndexQuery<E> query(
      Index<?> index, Key partition, Function<StoredVersion, E> item, Function<E, String> id) {
    Derivation<?> derivation = indexing.declared(type, index);
    IndexRange all =
        new IndexRange(
            derivation.index().ref(),
            Derivation.partition(type + " in " + index, partition),
            "\0",
            Derivation.HIGHEST,
            false);
    return new StoredQuery<>(this, derivation, all, item, id);
  }

  /** Makes the declared indexes required. */
  public void require() {
    if (!indexing.isEmpty()) {
      required.change(engine, indexing::addDeclared);
    }
  }

  /**
   * Returns the index keys for a write of that state.
   *
   * @param previous the newest version so far
   * @param stored its keys
   * @throws LayoutMismatchException if this instance cannot work out the keys of a required index
   */
  public List<IndexEntry> entries(
      RecordKey key,
      Attributes state,
      Instant time,
      @Nullable StoredVersion previous,
      List<IndexEntry> stored) {
    checkComplete(key);
    if (!stored.stream().allMatch(indexing::declares)) {
      required.metUndeclared(engine.timing().scheduler().nanoTime());
    }
    List<IndexEntry> derived = indexing.derive(key, state, time, stored);
    return previous == null || stored.isEmpty()
        ? derived
        : InexactReads.keysFor(indexing, state, previous, stored, derived);
  }

  /**
   * Throws {@link LayoutMismatchException} unless every required index is declared as it is stored.
   */
  public void checkComplete(Object subject) {
    required.get().forEach((name, shards) -> checkDeclared(subject, name, shards));
  }

  /** Throws if an index is stored in other shards than a query would look in. */
  void checkShards(Index<?> index, Deadline deadline) {
    required.load(engine, type, deadline);
    Value shards = required.get().get(index.ref().name());
    if (shards != null) {
      checkDeclared(type, index.ref().name(), shards);
    }
  }

  private void checkDeclared(Object subject, String name, Value shards) {
    indexing
        .mismatch(name, shards)
        .ifPresent(
            problem -> {
              required.forget();
              throw new LayoutMismatchException(
                  subject
                      + ": the type requires index "
                      + name
                      + ", "
                      + problem
                      + ", or call releaseIndex",
                  null);
            });
  }

  /** Stops requiring an index. */
  public void release(String name) {
    required.change(
        engine,
        list -> {
          if (list.get(name) == null) {
            throw new NotFoundException(
                type
                    + ": index "
                    + name
                    + " is not required; the required ones are "
                    + list.toMap().keySet(),
                null);
          }
          return list.with(name, null);
        });
  }

  /**
   * Returns the index keys that a head should have, given its newest version and those that it has.
   */
  public List<IndexEntry> due(@Nullable StoredVersion newest, List<IndexEntry> stored) {
    return newest == null || newest.life() != StoredVersion.Life.LIVE
        ? List.of()
        : indexing.derive(newest.key(), newest.state(), timeOf.apply(newest), stored);
  }

  /** Returns whether a head's newest version is to be shown. Only a timeline's expires. */
  public boolean isShown(StoredVersion newest) {
    return newest.life() == StoredVersion.Life.LIVE
        && !(kind == RecordKey.Kind.TIMELINE && engine.timing().hasExpired(newest.expiresAt()));
  }
}
