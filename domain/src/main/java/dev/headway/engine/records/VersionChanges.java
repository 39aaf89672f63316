package dev.headway.engine.records;

import dev.headway.engine.Engine;
import dev.headway.engine.feed.ChangeSource;
import dev.headway.engine.feed.Delivery;
import dev.headway.engine.feed.Replayed;
import dev.headway.engine.listing.ScanPlan;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.paging.ReadAhead;
import dev.headway.engine.versions.VersionSequence;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.port.Head;
import dev.headway.port.ItemChange;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.records.Version;
import dev.headway.records.VersionChange;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The changes of one type of record: the versions by which a write has moved a head on (rule 25).
 */
final class VersionChanges<T> implements ChangeSource<VersionChange<T>, HistoryAssembler.Found> {
  private final RecordType<T> type;
  private final Engine engine;
  private final ScanPlan<HistoryAssembler.Found> plan;

  VersionChanges(String name, RecordType<T> type) {
    this.type = type;
    this.engine = type.engine;
    this.plan = HistoryAssembler.plan(engine, name);
  }

  @Override
  public ScanPlan<HistoryAssembler.Found> plan() {
    return plan;
  }

  @Override
  public void decode(ItemChange change, Replayed replayed, Delivery<VersionChange<T>> delivery) {
    if (!(change instanceof ItemChange.OfHead write)) {
      return;
    }
    RecordKey key = write.key();
    long first = Math.max(write.before().latest(), replayed.through(key)) + 1;
    Written written = new Written(write, replayed.isUnsure(key));
    for (long next = first; next <= write.after().latest(); next++) {
      long number = next;
      delivery.deliver(() -> key + " version " + number, () -> Optional.of(written.change(number)));
    }
  }

  @Override
  public void replay(
      HistoryAssembler.Found found,
      Replayed replayed,
      ReadRate rate,
      Delivery<VersionChange<T>> delivery) {
    StoredVersion version = found.version();
    RecordKey key = version.key();
    delivery.deliver(
        () -> key + " version " + version.number(),
        () ->
            Optional.of(
                change(
                    key,
                    version.number(),
                    Optional.of(version),
                    Optional.ofNullable(found.previous()).or(() -> readPrevious(found)),
                    true)));
    replayed.note(version);
  }

  /** A version that is missing has had its own failure, and was skipped. */
  private Optional<StoredVersion> readPrevious(HistoryAssembler.Found found) {
    try {
      return new VersionSequence(engine, found.version().key())
          .find(found.head(), found.version().number() - 1, engine.timing().deadline());
    } catch (DamagedDataException skipped) {
      return Optional.empty();
    }
  }

  private VersionChange<T> change(
      RecordKey key,
      long number,
      Optional<StoredVersion> version,
      Optional<StoredVersion> previous,
      boolean replayed) {
    // An erasure does not pass on what it erases.
    boolean erases = version.filter(found -> found.life() == StoredVersion.Life.ERASED).isPresent();
    return new VersionChange<>(
        ChangeSource.changeId(key, Long.toString(number)),
        type.version(key, number, version, false),
        number == 1
            ? Optional.empty()
            : Optional.of(previous(key, number - 1, previous.filter(any -> !erases))),
        replayed);
  }

  /**
   * A state that this type cannot read fails only a handler that asks for it, since the change may
   * be the one that mends it.
   */
  private Version<T> previous(RecordKey key, long number, Optional<StoredVersion> stored) {
    try {
      return type.version(key, number, stored, false);
    } catch (UnreadableStateException e) {
      return type.version(stored.orElseThrow(), null, false);
    }
  }

  /** The versions of one write, which are asked for in ascending order. */
  private final class Written {
    private final RecordKey key;
    private final Head after;
    private final VersionSequence sequence;
    private final ReadAhead<StoredVersion> items;
    private final Map<Long, StoredVersion> known = new HashMap<>();
    private boolean needsFloor;
    private long floor;

    /** With {@code needsFloor}, what the table has erased or pruned by now is not shown. */
    Written(ItemChange.OfHead write, boolean needsFloor) {
      this.key = write.key();
      this.after = write.after();
      this.sequence = new VersionSequence(engine, key);
      this.items = new ReadAhead<>(sequence, after.latest());
      this.needsFloor = needsFloor;
      // The journal has the versions of an add that keepLast pruned at once.
      Stream.of(
              Stream.ofNullable(write.before().newest()),
              after.carried().stream(),
              Stream.ofNullable(after.newest()),
              after.journal().entries().stream().flatMap(entry -> entry.versions().stream()))
          .flatMap(versions -> versions)
          .filter(version -> version.number() >= write.before().latest())
          .forEach(version -> known.putIfAbsent(version.number(), version));
    }

    VersionChange<T> change(long number) {
      if (needsFloor) {
        floor = sequence.head(engine.timing().deadline()).floor();
        needsFloor = false;
      }
      if (!known.containsKey(number) && number >= Math.max(floor, after.floor())) {
        items.get(number, engine.timing()::deadline).ifPresent(item -> known.put(number, item));
      }
      return VersionChanges.this.change(key, number, find(number), find(number - 1), false);
    }

    private Optional<StoredVersion> find(long number) {
      return Optional.ofNullable(known.get(number)).filter(any -> number >= floor);
    }
  }
}
