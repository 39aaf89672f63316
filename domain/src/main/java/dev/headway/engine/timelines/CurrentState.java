package dev.headway.engine.timelines;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.maintenance.IndexCheck;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A timeline's head: a copy of its latest report, with the index keys. It has one version, which is
 * replaced, and whose note holds the report's place. For a while after a deletion the note also
 * says so, since a report that is on its way to the head may be among the deleted ones.
 */
public final class CurrentState implements IndexCheck {
  private static final String DELETION = "deletion";

  /** How far two instances' clocks can differ. */
  private static final Duration CLOCK_MARGIN = Duration.ofMinutes(4);

  private final IndexedType type;
  private final Engine engine;

  CurrentState(IndexedType type) {
    this.type = type;
    this.engine = type.engine();
  }

  /** Returns the time of the report that a head shows. */
  public static Instant timeOf(StoredVersion newest) {
    return placeOf(newest).time();
  }

  /** Shows a report that has just been stored, unless the timeline has a later one. */
  void advance(StoredReport report, Deadline deadline) {
    RecordKey key = report.key();
    Instant began = engine.timing().now().minusNanos(deadline.elapsed());
    Change<Optional<StoredVersion>> forward =
        drafts -> {
          Draft draft = drafts.get(0);
          Optional<StoredVersion> shown = Optional.ofNullable(draft.current());
          boolean behind =
              shown.filter(head -> isUsable(head) && isBehind(head, report)).isPresent();
          return Verdict.of(behind ? show(draft, report) : new Effect.Keep(), () -> shown);
        };
    StoredVersion before = engine.run(key, forward, deadline).orElse(null);
    boolean inDoubt = false;
    if (!isUsable(before)) {
      // The head says nothing of the other reports, and there may be a later one.
      StoredReport latest = latest(key, deadline).orElse(null);
      before = replace(key, latest, shown -> !isUsable(shown), deadline);
      inDoubt = !report.equals(latest);
    }
    if (inDoubt
        || (before != null
            && deletion(before)
                .filter(time -> time.isAfter(began.minus(CLOCK_MARGIN)))
                .isPresent())) {
      repair(key);
    }
  }

  /** Takes the reports that are about to be deleted off the head. */
  void leave(ReportRange removed) {
    Deadline deadline = engine.timing().deadline();
    StoredReport before =
        removed.from().isAfter(Timestamps.MIN)
            ? ReportRange.all(engine, removed.key())
                .within(Timestamps.MIN, removed.from().minusNanos(1))
                .last(deadline)
                .orElse(null)
            : null;
    replace(
        removed.key(),
        before,
        shown ->
            shown != null
                && shown.life() == StoredVersion.Life.LIVE
                && removed.contains(timeOf(shown)),
        deadline);
  }

  /**
   * Returns whether an index's copy is of one of those reports, and no longer what the head shows.
   */
  boolean isOldCopy(StoredVersion copy, ReportRange removed) {
    return removed.contains(timeOf(copy))
        && !engine.head(copy.key(), engine.timing().deadline()).shows(copy.commitId());
  }

  /**
   * Makes the head follow a deletion.
   *
   * @param any whether a report was deleted
   */
  void afterDelete(RecordKey key, boolean any) {
    Function<Draft, Effect> noteDeletion =
        draft -> {
          StoredVersion shown = draft.current();

          StoredVersion next = shown == null ? cleared(draft) : shown;
          Attributes note =
              next.note().with(DELETION, Value.Num.of(engine.timing().now().toEpochMilli()));
          return new Effect.Replace(
              new StoredVersion(
                  key,
                  1,
                  next.time(),
                  next.commitId(),
                  next.state(),
                  next.life(),
                  note,
                  next.expiresAt()),
              draft.indexed());
        };
    if (any
        && (!type.indexing().isEmpty()
            || engine.head(key, engine.timing().deadline()).newest() != null)) {
      engine.run(key, Change.of(noteDeletion), engine.timing().deadline());
    }
    repair(key);
  }

  @Override
  public boolean isStale(RecordKey key, Head head, ReadRate rate) {
    if (type.indexing().isEmpty() && head.newest() == null) {
      return false;
    }
    Optional<StoredReport> latest = latest(key, engine.timing().deadline());
    rate.count(1, ReadRate.units(latest.map(StoredReport::state).orElse(Attributes.EMPTY)));
    // The head was read first, and a report may have come since.
    return !agrees(head, latest.orElse(null))
        && !agrees(engine.head(key, engine.timing().deadline()), latest.orElse(null));
  }

  /** Makes the head show the latest report, or none if there is none. */
  @Override
  public void repair(RecordKey key) {

    Deadline deadline = engine.timing().deadline();
    Head head = engine.head(key, deadline);
    StoredVersion seen = head.newest();
    if (type.indexing().isEmpty() && seen == null) {
      return;
    }
    StoredReport latest = latest(key, deadline).orElse(null);
    if (agrees(head, latest)) {
      return;
    }
    // Only the head that was read is known to be wrong. Another can have a report that came since.
    replace(
        key,
        latest,
        shown ->
            !isUsable(shown)
                || (seen != null
                    && seen.life() == StoredVersion.Life.LIVE
                    && placeOf(seen).equals(placeOf(requireNonNull(shown)))),
        deadline);
    // Meanwhile a report may have left the head alone, or this one may have been deleted.
    StoredReport now = latest(key, deadline).orElse(null);
    if (now != null && (latest == null || now.place().compareTo(latest.place()) > 0)) {
      advance(now, deadline);
    } else if (!Objects.equals(now, latest)) {
      repair(key);
    }
  }

  /**
   * Shows the report, or none, in place of a head that is {@code wrong} or behind it. Returns what
   * was shown.
   */
  private @Nullable StoredVersion replace(
      RecordKey key,
      @Nullable StoredReport report,
      Predicate<@Nullable StoredVersion> wrong,
      Deadline deadline) {
    Change<Optional<StoredVersion>> change =
        drafts -> {
          Draft draft = drafts.get(0);
          StoredVersion shown = draft.current();
          Effect effect = new Effect.Keep();
          if (wrong.test(shown)
              || (report != null && isUsable(shown) && isBehind(requireNonNull(shown), report))) {
            effect =
                report != null
                    ? show(draft, report)
                    : new Effect.Replace(cleared(draft), List.of());
          }
          return Verdict.of(effect, () -> Optional.ofNullable(shown));
        };
    return engine.run(key, change, deadline).orElse(null);
  }

  private Effect show(Draft draft, StoredReport report) {
    StoredVersion copy =
        version(draft, report.state(), StoredVersion.Life.LIVE, note(report), report.expiresAt());
    return new Effect.Replace(copy, type.due(copy, draft.indexed()));
  }

  private StoredVersion cleared(Draft draft) {
    return version(draft, Attributes.EMPTY, StoredVersion.Life.ERASED, Attributes.EMPTY, 0);
  }

  private StoredVersion version(
      Draft draft, Attributes state, StoredVersion.Life life, Attributes note, long expiresAt) {
    StoredVersion before = draft.current();
    return new StoredVersion(
        draft.key(),
        1,
        engine.timing().now(),
        draft.commitId(),
        state,
        life,
        note.with(DELETION, before == null ? null : before.note().get(DELETION)),
        expiresAt);
  }

  private static Optional<Instant> deletion(StoredVersion shown) {
    return Optional.of(shown.note())
        .filter(note -> note.get(DELETION) != null)
        .map(note -> Instant.ofEpochMilli(note.number(DELETION)));
  }

  private boolean agrees(Head head, @Nullable StoredReport latest) {
    StoredVersion shown = head.newest();
    if (latest == null) {
      return shown == null
          || (shown.life() == StoredVersion.Life.ERASED
              && shown.note().get(ReportStore.OUTDATED) == null);
    }
    return shown != null
        && isCopy(shown, latest)
        && Set.copyOf(type.due(shown, head.indexed())).equals(Set.copyOf(head.indexed()));
  }

  /**
   * Returns whether the head's report can be taken for the latest of those that are not in flight.
   */
  private boolean isUsable(@Nullable StoredVersion shown) {
    return shown != null && type.isShown(shown) && shown.note().get(ReportStore.OUTDATED) == null;
  }

  private static boolean isBehind(StoredVersion shown, StoredReport report) {
    return placeOf(shown).compareTo(report.place()) <= 0 && !isCopy(shown, report);
  }

  private static boolean isCopy(StoredVersion shown, StoredReport report) {
    return shown.note().without(DELETION::equals).equals(note(report))
        && shown.expiresAt() == report.expiresAt()
        && shown.state().equals(report.state());
  }

  private Optional<StoredReport> latest(RecordKey key, Deadline deadline) {
    return ReportRange.all(engine, key).last(deadline);
  }

  private static Attributes note(StoredReport report) {
    return Attributes.builder(2)
        .put("slot", report.place().slot())
        .put("time", report.place().time().toString())
        .build();
  }

  private static Place placeOf(StoredVersion newest) {
    return new Place(Instant.parse(newest.note().text("time")), newest.note().text("slot"));
  }
}
