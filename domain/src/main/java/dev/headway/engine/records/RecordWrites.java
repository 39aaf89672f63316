package dev.headway.engine.records;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.records.RecordChange.Precondition;
import dev.headway.engine.records.Refusals.Never;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.versions.VersionSequence;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.port.Addition;
import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.StoredVersion.Life;
import dev.headway.records.Amounts;
import dev.headway.records.Decision;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Version;
import dev.headway.records.Version.Status;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Turns each verb of the API into a write, for the blocking and the future form alike. */
record RecordWrites<T>(String name, RecordType<T> type) {
  /** The verbs that run a function are one kind of call, so that a repeat may use any of them. */
  private static final String UPDATE = "update";

  RecordKey key(String id) {
    return new RecordKey(name, id);
  }

  Write<Version<T>> create(String id, T state, WriteOptions options) {
    RecordKey key = key(id);
    if (options.getExpectedVersion().isPresent()) {
      throw new InvalidInputException(key + ": create cannot expect a version", null);
    }
    CheckedCodec.Encoded<T> encoded = type.codec.encode(key, state, null);
    return plain(
            id,
            "create",
            Precondition.ABSENT,
            Status.LIVE,
            options,
            draft -> live(draft, encoded, options))
        .holding(encoded.attributes());
  }

  Write<Version<T>> update(String id, UnaryOperator<T> function, WriteOptions options) {
    requireNonNull(function, "function");
    return plain(
        id,
        UPDATE,
        Precondition.LIVE,
        Status.LIVE,
        options,
        RecordChange.updating(type, options, state -> function.apply(state.orElseThrow())));
  }

  Write<Version<T>> createOrUpdate(
      String id, Function<Optional<T>, T> function, WriteOptions options) {
    return write(
        id, UPDATE, type.createOrUpdate(requireNonNull(function, "function"), options), options);
  }

  <R> Write<Outcome<T, R>> decide(
      String id, Class<R> refusalType, Function<T, Decision<T, R>> function, WriteOptions options) {
    requireNonNull(function, "function");
    Refusals<R> refusals = Refusals.of(key(id), refusalType, options);
    return write(
        id,
        UPDATE,
        new RecordChange<>(
            type,
            Precondition.LIVE,
            Status.LIVE,
            options,
            refusals,
            RecordChange.deciding(
                type, options, refusals, state -> function.apply(state.orElseThrow()))),
        options);
  }

  Write<Outcome<T, OutOfBounds>> add(String id, Amounts<T> amounts, WriteOptions options) {
    return write(id, Addition.OPERATION, new AddChange<>(key(id), type, amounts, options), options);
  }

  /** Reads the earlier version first. It cannot change, but it can be erased before the commit. */
  Write<Version<T>> revert(String id, long number, WriteOptions options) {
    Deadline deadline = Write.deadline(options, type.engine.timing());
    RecordKey key = key(id);
    Head head = type.engine.head(key, deadline);
    VersionSequence versions = new VersionSequence(type.engine, key);
    Optional<StoredVersion> earlier =
        versions.find(head, number, deadline).filter(version -> version.life() != Life.ERASED);
    boolean recreated =
        earlier
            .filter(version -> head.live().isPresent() && inherits(version, head))
            .filter(version -> versions.wasRecreated(version, deadline))
            .isPresent();
    return plain(
        id,
        "revert " + number,
        Precondition.LIVE,
        Status.LIVE,
        Write.remaining(options, deadline),
        draft -> {
          Attributes state =
              earlier
                  .filter(version -> number >= draft.floor())
                  .orElseThrow(() -> noVersion(key, number))
                  .state();
          return live(
              draft,
              type.codec.revert(
                  key, state, recreated ? state : requireNonNull(draft.current()).state()),
              options);
        });
  }

  /** Returns whether a revert would keep unknown fields that only the current state has. */
  private boolean inherits(StoredVersion earlier, Head head) {
    return !type.codec
        .revert(earlier.key(), earlier.state(), head.state())
        .attributes()
        .equals(type.codec.revert(earlier.key(), earlier.state(), earlier.state()).attributes());
  }

  Write<Version<T>> delete(String id, WriteOptions options) {
    return plain(
        id,
        "delete",
        Precondition.LIVE,
        Status.DELETED,
        options,
        draft -> become(Life.DELETED, draft, options));
  }

  Write<Version<T>> restore(String id, WriteOptions options) {
    return plain(
        id,
        "restore",
        Precondition.LIVE_OR_DELETED,
        Status.LIVE,
        options,
        draft -> become(Life.LIVE, draft, options));
  }

  /**
   * Returns the commit of an erase.
   *
   * @param highestItem the highest number that has an item, whether or not the head knows of it
   * @param indexed is told the index keys that the erase removes
   */
  Write<Version<T>> erase(
      String id, long highestItem, Consumer<List<IndexEntry>> indexed, WriteOptions options) {
    return plain(
        id,
        "erase",
        highestItem > 0 ? Precondition.ANY : Precondition.EVER_WRITTEN,
        Status.ERASED,
        options,
        draft -> {
          StoredVersion current = draft.current();
          if (current != null && current.life() == Life.ERASED && current.number() >= highestItem) {
            return RecordChange.unchanged(type, current);
          }
          indexed.accept(draft.indexed());
          long number = Math.max(draft.latest(), highestItem) + 1;
          return RecordChange.written(
              type,
              type.numbered(number, draft, Attributes.EMPTY, Life.ERASED, options.noteContent()),
              null);
        });
  }

  static NotFoundException noVersion(RecordKey key, long number) {
    return new NotFoundException(
        key + ": version " + number + " does not exist, or is erased or pruned", null);
  }

  private Verdict<Outcome<T, Never>> live(
      Draft draft, CheckedCodec.Encoded<T> state, WriteOptions options) {
    return RecordChange.written(
        type,
        type.next(draft, state.attributes(), Life.LIVE, options.noteContent()),
        state.value());
  }

  private Verdict<Outcome<T, Never>> become(Life life, Draft draft, WriteOptions options) {
    StoredVersion current = requireNonNull(draft.current());
    if (current.life() == life) {
      return RecordChange.unchanged(type, current);
    }
    Attributes state = type.codec.withoutRetired(draft.key(), current.state());
    return RecordChange.written(
        type,
        type.next(draft, state, life, options.noteContent()),
        type.codec.decode(draft.key(), state));
  }

  private Write<Version<T>> plain(
      String id,
      String operation,
      Precondition precondition,
      Status makes,
      WriteOptions options,
      Function<Draft, Verdict<Outcome<T, Never>>> body) {
    return write(
        id, operation, RecordChange.plain(type, precondition, makes, options, body), options);
  }

  private <R> Write<R> write(String id, String operation, Change<R> change, WriteOptions options) {
    return Write.of(List.of(key(id)), () -> operation, change, options, type.engine.timing());
  }
}
