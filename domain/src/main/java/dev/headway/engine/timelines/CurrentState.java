package dev.headway.engine.timelines;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.checks.ReadRate;
import dev.headway.engine.commit.Change;
import dev.headway.engine.commit.Draft;
import dev.headway.engine.commit.Effect;
import dev.headway.engine.commit.Engine;
import dev.headway.engine.commit.Verdict;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.time.Deadline;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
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
 * replaced, and whose note holds the report's place.
 */
public final class CurrentState implements IndexedType.Check {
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
    Change<Boolean> forward =
        drafts -> {
          Draft draft = drafts.get(0);
          StoredVersion shown = draft.current();
          boolean usable = isUsable(shown);
          return Verdict.of(
              usable && isBehind(requireNonNull(shown), report)
                  ? show(draft, report)
                  : new Effect.Keep(),
              () -> usable);
        };
    if (engine.run(key, forward, deadline)) {
      return;
    }
    // The head says nothing of the other reports, and there may be a later one.
    StoredReport latest = latest(key, deadline).orElse(report);
    replace(key, latest, shown -> !isUsable(shown), deadline);
    if (!latest.place().equals(report.place())) {
      repair(key);
    }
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

    repair(key, engine.head(key, engine.timing().deadline()));
  }

  /**
   * Like {@link #repair(RecordKey)}, with a head that was read after the last change of the
   * reports.
   */
  void repair(RecordKey key, Head head) {
    Deadline deadline = engine.timing().deadline();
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
            !isUsable(shown) || (seen != null && seen.note().equals(requireNonNull(shown).note())),
        deadline);
    // Meanwhile a report may have left the head alone, or this one may have been deleted.
    StoredReport now = latest(key, deadline).orElse(null);
    if (now != null && (latest == null || now.place().compareTo(latest.place()) > 0)) {
      advance(now, deadline);
    } else if (!Objects.equals(now, latest)) {
      repair(key);
    }
  }

  /** Shows the report, or none, in place of a head that is {@code wrong} or behind it. */
  private void replace(
      RecordKey key,
      @Nullable StoredReport report,
      Predicate<@Nullable StoredVersion> wrong,
      Deadline deadline) {
    Function<Draft, Effect> decide =
        draft -> {
          StoredVersion shown = draft.current();
          if (!wrong.test(shown) && (report == null || !isBehind(requireNonNull(shown), report))) {
            return new Effect.Keep();
          }
          return report != null
              ? show(draft, report)
              : new Effect.Replace(
                  new StoredVersion(
                      key,
                      1,
                      engine.timing().now(),
                      draft.commitId(),
                      Attributes.EMPTY,
                      StoredVersion.Life.ERASED,
                      Attributes.EMPTY,
                      0),
                  List.of());
        };
    engine.run(key, Change.of(decide), deadline);
  }

  private Effect show(Draft draft, StoredReport report) {
    StoredVersion copy =
        new StoredVersion(
            report.key(),
            1,
            engine.timing().now(),
            draft.commitId(),
            report.state(),
            StoredVersion.Life.LIVE,
            note(report),
            report.expiresAt());
    return new Effect.Replace(copy, type.due(copy, draft.indexed()));
  }

  private boolean agrees(Head head, @Nullable StoredReport latest) {
    StoredVersion shown = head.newest();
    if (latest == null) {
      return shown == null
          || (shown.life() == StoredVersion.Life.ERASED && shown.note().size() == 0);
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
    return shown.note().equals(note(report))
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
