package dev.headway.engine.indexes;

import dev.headway.checks.Finding;
import dev.headway.checks.IndexUpkeep;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.engine.checks.Scan;
import dev.headway.engine.commit.Change;
import dev.headway.engine.commit.Draft;
import dev.headway.engine.commit.Effect;
import dev.headway.engine.commit.Engine;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.port.IndexEntry;
import dev.headway.port.IndexRange;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.time.Instant;
import java.util.List;
import java.util.Set;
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
    Function<StoredVersion, Instant> timeOf)
    implements IndexUpkeep {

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

  @Override
  public ScanReport verifyIndexes(ScanOptions options) {
    return scan(options, false);
  }

  @Override
  public ScanReport repairIndexes(ScanOptions options) {
    return scan(options, true);
  }

  private ScanReport scan(ScanOptions options, boolean repair) {
    return new Scan(engine, kind, type, repair ? "repair" : "verify", options)
        .run(
            (key, head, pace) -> {
              if (Set.copyOf(due(head.live().orElse(null), head.indexed()))
                  .equals(Set.copyOf(head.indexed()))) {
                return List.of();
              }
              if (repair) {
                engine.run(key, Change.of(this::reindex), engine.timing().deadline());
              }
              return List.of(
                  new Finding(
                      key.id(),
                      Finding.Problem.STALE_INDEX_KEYS,
                      "its index keys are not the declared ones",
                      repair));
            });
  }

  /** It always writes: other code may have changed a key that the cached head shows as right. */
  private Effect reindex(Draft draft) {
    StoredVersion newest = draft.current();
    List<IndexEntry> due = due(draft.live(), draft.indexed());
    return newest == null ? new Effect.Keep() : new Effect.Replace(newest, due);
  }

  private List<IndexEntry> due(@Nullable StoredVersion live, List<IndexEntry> stored) {
    return live == null
        ? List.of()
        : indexing.entries(live.key(), live.state(), timeOf.apply(live), stored);
  }
}
