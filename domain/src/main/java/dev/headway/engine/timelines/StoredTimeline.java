package dev.headway.engine.timelines;

import static java.util.Objects.requireNonNull;

import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.commit.Engine;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Fanout;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.time.Timing;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.Timestamps;
import dev.headway.port.VersionStore;
import dev.headway.state.Codec;
import dev.headway.state.Digest;
import dev.headway.timelines.Loaded;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * {@link Timeline} on a {@link VersionStore}.
 *
 * @param <T> the state's type
 */
public final class StoredTimeline<T> implements Timeline<T> {
  private final Engine engine;
  private final IndexedType indexed;
  private final CheckedCodec<T> codec;
  private final TimelineOptions<T> options;
  private final CurrentState<T> current;

  /** Creates the handle for a type, and declares its indexes to the instance. */
  public StoredTimeline(IndexedType indexed, Codec<T> codec, TimelineOptions<T> options) {
    this.engine = indexed.engine();
    this.indexed = indexed;
    this.codec = new CheckedCodec<>(codec, indexed.indexing()::reserves);
    this.options = options;
    this.current = new CurrentState<>(engine, this.codec, indexed.indexing());
    options
        .indexes()
        .forEach(index -> indexed.indexing().declare(indexed.type(), index, this.codec));
  }

  @Override
  public Report<T> record(String id, T state) {
    return record(
        id, engine.timing().clock().instant().truncatedTo(engine.store().timePrecision()), state);
  }

  @Override
  public Report<T> record(String id, Instant time, T state) {
    RecordKey key = key(id);
    Instant now = engine.timing().clock().instant();
    check(key, time, now);
    CheckedCodec.Encoded<T> encoded = codec.encode(key, state, null);
    // Keys that cannot be stored are refused before the report is.
    var unused = indexed.indexing().entries(key, encoded.attributes(), time, List.of());
    long expiresAt = options.maxAge().map(age -> now.plus(age).getEpochSecond()).orElse(0L);
    Deadline deadline = engine.timing().deadline();
    return Timing.repeatable(
        key + " at " + time,
        time.toString(),
        () -> {
          StoredReport stored =
              put(
                  new StoredReport(key, Place.firstAt(time), encoded.attributes(), expiresAt),
                  deadline);
          if (!indexed.indexing().isEmpty()) {
            Timing.finish(
                key + " at " + time, time.toString(), () -> current.advance(stored, deadline));
          }
          return new Report<>(id, time, encoded.value());
        });
  }

  @Override
  public List<Loaded<T>> recordAll(List<Report<T>> reports) {
    engine.committer().checkOpen(indexed.type());
    return Fanout.map(
        engine.timing(),
        indexed.type(),
        reports,
        options.parallelism(),
        report -> {
          try {
            record(report.id(), report.time(), report.state());
            return new Loaded<>(report, Optional.empty());
          } catch (StoreRejectedException concernsAll) {
            throw concernsAll;
          } catch (HeadwayException e) {
            return new Loaded<>(report, Optional.of(e));
          }
        });
  }

  @Override
  public Optional<Report<T>> latest(String id) {
    return asOf(id, Timestamps.MAX);
  }

  @Override
  public Optional<Report<T>> asOf(String id, Instant time) {
    return reports(id)
        .between(Instant.MIN, time)
        .last(engine.timing().deadline())
        .map(this::decode);
  }

  @Override
  public StoredReports<T> reports(String id) {
    return new StoredReports<>(engine, key(id), this::decode);
  }

  @Override
  public IndexQuery<Report<T>> query(Index<T> index, Key partition) {
    return indexed.query(
        index,
        partition,
        newest ->
            new Report<>(
                newest.key().id(),
                CurrentState.timeOf(newest),
                codec.decode(newest.key(), newest.state())),
        Report::id);
  }

  @Override
  public void deleteAt(String id, Instant time) {
    delete(id, reports(id).between(time, time), time::equals);
  }

  @Override
  public void erase(String id) {
    delete(id, reports(id), time -> true);
  }

  @Override
  public ScanReport verifyIndexes(ScanOptions scan) {
    return indexed.verifyIndexes(scan);
  }

  @Override
  public ScanReport repairIndexes(ScanOptions scan) {
    return indexed.repairIndexes(scan);
  }

  /** Returns the report at the place that it got: the first at its instant, or else its own. */
  private StoredReport put(StoredReport report, Deadline deadline) {
    if (engine
        .timing()
        .retry(report.key(), deadline, timeout -> engine.store().put(report, timeout))) {
      return report;
    }
    if (!report.place().slot().isEmpty()) {
      throw new DamagedDataException(
          report.key() + ": another item has the key of the report at " + report.place().time(),
          null);
    }
    Place own = new Place(report.place().time(), Digest.text(report.state()));
    return put(new StoredReport(report.key(), own, report.state(), report.expiresAt()), deadline);
  }

  private void check(RecordKey key, Instant time, Instant now) {
    engine.committer().checkRead(key);
    TimeLimits.checkSkew(key, requireNonNull(time, "time"), now, options.maxSkew());
    ChronoUnit precision = engine.store().timePrecision();
    if (time.isBefore(Timestamps.MIN)
        || time.isAfter(Timestamps.MAX)
        || !time.truncatedTo(precision).equals(time)) {
      throw new InvalidInputException(
          key + ": the time " + time + " must be in the years 0 to 9999, and in whole " + precision,
          null);
    }
  }

  private void delete(String id, StoredReports<T> doomed, Predicate<Instant> deleted) {
    engine.committer().checkRead(key(id));
    Timing.repeatable(
        key(id),
        "",
        () -> {
          doomed.deleteAll();
          Timing.finish(
              key(id),
              "",
              () ->
                  current.retract(
                      key(id), deleted, () -> reports(id).last(engine.timing().deadline())));
          return true;
        });
  }

  private Report<T> decode(StoredReport stored) {
    return new Report<>(
        stored.key().id(), stored.place().time(), codec.decode(stored.key(), stored.state()));
  }

  private RecordKey key(String id) {
    return new RecordKey(RecordKey.Kind.TIMELINE, indexed.type(), id, "");
  }
}
