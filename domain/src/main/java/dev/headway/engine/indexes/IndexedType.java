package dev.headway.engine.indexes;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.engine.checks.ReadRate;
import dev.headway.engine.checks.Scan;
import dev.headway.engine.commit.Engine;
import dev.headway.engine.commit.RequiredIndexes;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.NotFoundException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.port.Head;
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
 * @param timeOf the time that index functions are given for a head's newest version
 */
public record IndexedType(
    Engine engine,
    RecordKey.Kind kind,
    String type,
    Indexing indexing,
    Function<StoredVersion, Instant> timeOf) {
  /** How one kind of head is compared with what its indexes should show. */
  public interface Check {
    /** Returns whether the head needs a repair. It counts what it reads in {@code rate}. */
    boolean isStale(RecordKey key, Head head, ReadRate rate);

    /** Puts the head right. */
    void repair(RecordKey key);
  }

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

  /**
   * Checks every head of the type. A repair first makes the declared indexes required, so that a
   * process which starts during it cannot undo it.
   */
  public ScanReport scan(ScanOptions options, boolean repair, Check check) {
    if (repair && !indexing.isEmpty()) {
      required().change(engine, indexing::addDeclared);
    }
    return new Scan(engine, kind, type, repair ? "repair" : "verify", options)
        .run(
            (key, head, rate) -> {
              if (!check.isStale(key, head, rate)) {
                return List.of();
              }
              if (repair) {
                check.repair(key);
              }
              return List.of(
                  new Finding(
                      key.id(),
                      Finding.Problem.STALE_INDEX_KEYS,
                      "its index keys are not the declared ones",
                      repair));
            });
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
      required().doubt(engine.timing().scheduler().nanoTime());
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
    if (kind != RecordKey.Kind.ARTIFACT) {
      required().get().forEach((name, shards) -> checkDeclared(subject, name, shards));
    }
  }

  /** Throws if an index is stored in other shards than a query would look in. */
  void checkShards(Index<?> index, Deadline deadline) {
    required().load(engine, type, deadline);
    Value shards = required().get().get(index.ref().name());
    if (shards != null) {
      checkDeclared(type, index.ref().name(), shards);
    }
  }

  private void checkDeclared(Object subject, String name, Value shards) {
    indexing
        .mismatch(name, shards)
        .ifPresent(
            problem -> {
              required().forget();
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
    required()
        .change(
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

  /** Returns the indexes that the type's writers must keep. */
  public RequiredIndexes.OfType required() {
    return engine.requiredIndexes().of(kind, type);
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
