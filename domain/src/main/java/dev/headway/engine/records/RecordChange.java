package dev.headway.engine.records;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.outcome.Result;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Functions;
import dev.headway.engine.write.Verdict;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.records.Decision;
import dev.headway.records.Outcome;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Any write of one record: a precondition, and then its body.
 *
 * @param makes the status of the version that it writes
 * @param body decides once the precondition holds
 */
record RecordChange<T, R>(
    RecordType<T> type,
    Precondition precondition,
    Version.Status makes,
    WriteOptions options,
    Refusals<R> refusals,
    Function<Draft, Verdict<Outcome<T, R>>> body)
    implements Change<Outcome<T, R>> {

  /** What the record must be. */
  enum Precondition {
    ABSENT,
    LIVE,
    EITHER,
    LIVE_OR_DELETED,
    EVER_WRITTEN,
    /** Like {@link #EVER_WRITTEN}, or without a head. */
    ANY
  }

  /** Returns the change of a verb that returns a version and never refuses. */
  static <T> Change<Version<T>> plain(
      RecordType<T> type,
      Precondition precondition,
      Version.Status makes,
      WriteOptions options,
      Function<Draft, Verdict<Outcome<T, Refusals.Never>>> body) {
    return new RecordChange<>(type, precondition, makes, options, Refusals.NEVER, body)
        .map(
            outcome ->
                outcome instanceof Outcome.Written<T, Refusals.Never> written
                    ? written.version()
                    : ((Outcome.Unchanged<T, Refusals.Never>) outcome).version());
  }

  /** Returns the body that writes what the caller's function returns. */
  static <T> Function<Draft, Verdict<Outcome<T, Refusals.Never>>> updating(
      RecordType<T> type, WriteOptions options, Function<Optional<T>, T> function) {
    return deciding(
        type,
        options,
        Refusals.NEVER,
        state -> {
          T next = function.apply(state);
          return next == null ? null : Decision.write(next);
        });
  }

  /** Returns the body that does what the caller's function decides. */
  static <T, R> Function<Draft, Verdict<Outcome<T, R>>> deciding(
      RecordType<T> type,
      WriteOptions options,
      Refusals<R> refusals,
      Function<Optional<T>, @Nullable Decision<T, R>> function) {
    return draft -> {
      RecordKey key = draft.key();
      StoredVersion live = draft.live();
      CheckedCodec.Opened<T> before = live == null ? null : type.codec.open(key, live.state());
      Decision<T, R> decision =
          Functions.apply(
              key, function, Optional.ofNullable(before).map(CheckedCodec.Opened::value));
      if (decision instanceof Decision.Write<T, R> write) {
        CheckedCodec.Encoded<T> state = type.codec.encode(key, write.state(), before);
        return written(
            type,
            type.next(draft, state.attributes(), StoredVersion.Life.LIVE, options.noteContent()),
            state.value());
      }
      if (decision instanceof Decision.Refuse<T, R> refuse) {
        return Verdict.of(
            refusals.effect(key, refuse.reason()),
            () -> new Outcome.Refused<>(refuse.reason(), false));
      }
      return unchanged(type, requireNonNull(live));
    };
  }

  static <T, R> Verdict<Outcome<T, R>> written(
      RecordType<T> type, NewVersion write, @Nullable T state) {
    return Verdict.of(
        write, () -> new Outcome.Written<>(type.version(write.version(), state, false)));
  }

  static <T, R> Verdict<Outcome<T, R>> unchanged(RecordType<T> type, StoredVersion current) {
    return Verdict.of(new Effect.Keep(), () -> new Outcome.Unchanged<>(type.decode(current)));
  }

  @Override
  public boolean prunes() {
    return type.retention.maxVersions() < Long.MAX_VALUE;
  }

  @Override
  public boolean creates() {
    return precondition == Precondition.ABSENT;
  }

  @Override
  public Verdict<Outcome<T, R>> decide(List<Draft> drafts) {
    Draft draft = drafts.get(0);
    StoredVersion current = draft.current();
    FailedPrecondition failed = failed(current);
    if (failed == null) {
      return body.apply(draft);
    }
    return Verdict.of(
        failed.effect(),
        () -> {
          throw failed.error(draft.key(), () -> type.decode(requireNonNull(current)), false);
        });
  }

  @Override
  public Outcome<T, R> replay(List<Marker> markers, Deadline deadline) {
    Marker marker = markers.get(0);
    Supplier<Version<T>> version = () -> type.versionOf(Result.of(marker), true, deadline);
    return switch (marker.answer()) {
      case APPLIED -> new Outcome.Written<>(ofThisKind(marker, version.get()));
      case UNCHANGED -> new Outcome.Unchanged<>(ofThisKind(marker, version.get()));
      case REFUSED -> {
        FailedPrecondition failed = FailedPrecondition.in(marker.reason()).orElse(null);
        if (failed != null) {
          throw failed.error(marker.key(), version::get, true);
        }
        yield new Outcome.Refused<>(refusals.reason(type.engine, markers, deadline), true);
      }
    };
  }

  /** A marker of format 1 does not name its kind of call, so its version has to show that. */
  private Version<T> ofThisKind(Marker marker, Version<T> version) {
    boolean fits =
        version.status() == makes
            || (version.status() == Version.Status.PRUNED && makes == Version.Status.LIVE);
    if (marker.operation().isEmpty() && !fits) {
      throw RequestId.usedOtherwise(marker.key(), marker.requestId());
    }
    return version;
  }

  private @Nullable FailedPrecondition failed(@Nullable StoredVersion current) {
    OptionalLong expected = options.getExpectedVersion();
    if (current == null || !exists(current.life())) {
      boolean mayCreate =
          precondition == Precondition.ABSENT
              || precondition == Precondition.EITHER
              || precondition == Precondition.ANY;
      return mayCreate && expected.isEmpty() ? null : FailedPrecondition.NOT_FOUND;
    }
    if (precondition == Precondition.ABSENT) {
      return FailedPrecondition.ALREADY_EXISTS;
    }
    return expected.orElse(current.number()) != current.number()
        ? FailedPrecondition.VERSION_MISMATCH
        : null;
  }

  private boolean exists(StoredVersion.Life life) {
    return switch (precondition) {
      case EVER_WRITTEN, ANY -> true;
      case LIVE_OR_DELETED -> life != StoredVersion.Life.ERASED;
      default -> life == StoredVersion.Life.LIVE;
    };
  }
}
