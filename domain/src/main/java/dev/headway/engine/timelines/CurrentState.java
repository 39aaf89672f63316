package dev.headway.engine.timelines;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.commit.Change;
import dev.headway.engine.commit.Draft;
import dev.headway.engine.commit.Effect;
import dev.headway.engine.commit.Engine;
import dev.headway.engine.indexes.Indexing;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A timeline's head: a copy of its latest report, with the index keys. It has one version, which is
 * replaced, and whose note holds the report's place.
 *
 * @param <T> the state's type
 */
public final class CurrentState<T> {
  private final Engine engine;
  private final CheckedCodec<T> codec;
  private final Indexing indexing;

  CurrentState(Engine engine, CheckedCodec<T> codec, Indexing indexing) {
    this.engine = engine;
    this.codec = codec;
    this.indexing = indexing;
  }

  /** Returns the time of the report that a head shows. */
  public static Instant timeOf(StoredVersion newest) {
    return placeOf(newest).time();
  }

  /** Shows the report, unless the head has a later one. */
  void advance(StoredReport report, Deadline deadline) {
    change(
        report.key(),
        deadline,
        draft -> {
          StoredVersion live = draft.live();
          return live == null || placeOf(live).compareTo(report.place()) < 0
              ? show(draft, report)
              : new Effect.Keep();
        });
  }

  /**
   * Takes a deleted report off the head, for what {@code latest} then gives.
   *
   * @param deleted whether the report at that time is gone
   */
  void retract(RecordKey key, Predicate<Instant> deleted, Supplier<Optional<StoredReport>> latest) {
    boolean cleared =
        change(
            key,
            engine.timing().deadline(),
            draft -> {
              StoredVersion live = draft.live();
              return live == null || !deleted.test(timeOf(live))
                  ? new Effect.Keep()
                  : new Effect.Replace(
                      version(draft, Attributes.EMPTY, StoredVersion.Life.ERASED, Attributes.EMPTY),
                      List.of());
            });
    // Read afterwards, so that it includes any report that left the head alone for the deleted one.
    if (cleared || !indexing.isEmpty()) {
      Optional<StoredReport> shown = latest.get();
      shown.ifPresent(report -> advance(report, engine.timing().deadline()));
      // Another caller may have deleted that one too, before it was on the head to be taken off.
      shown
          .filter(
              report ->
                  latest.get().filter(now -> now.place().compareTo(report.place()) >= 0).isEmpty())
          .ifPresent(gone -> retract(key, gone.place().time()::equals, latest));
    }
  }

  private Effect show(Draft draft, StoredReport report) {
    RecordKey key = report.key();
    StoredVersion live = draft.live();
    Attributes state = live == null ? report.state() : withUnknownFields(report, live);
    Attributes note =
        Attributes.builder(2)
            .put("slot", report.place().slot())
            .put("time", report.place().time().toString())
            .build();
    return new Effect.Replace(
        version(draft, state, StoredVersion.Life.LIVE, note),
        indexing.entries(key, state, report.place().time(), draft.indexed()));
  }

  private Attributes withUnknownFields(StoredReport report, StoredVersion live) {
    try {
      return codec
          .encode(
              report.key(),
              codec.decode(report.key(), report.state()),
              codec.open(report.key(), live.state()))
          .attributes();
    } catch (UnreadableStateException | InvalidInputException e) {
      // The head is only a copy, so one that no longer fits its type must not block later reports.
      return report.state();
    }
  }

  private StoredVersion version(
      Draft draft, Attributes state, StoredVersion.Life life, Attributes note) {
    return new StoredVersion(
        draft.key(), 1, engine.timing().now(), draft.commitId(), state, life, note, 0);
  }

  /** Returns whether the head was changed. */
  private boolean change(RecordKey key, Deadline deadline, Function<Draft, Effect> decide) {
    return engine.run(key, Change.of(decide), deadline) instanceof Effect.Replace;
  }

  private static Place placeOf(StoredVersion newest) {
    return new Place(Instant.parse(newest.note().text("time")), newest.note().text("slot"));
  }
}
