package dev.headway.engine.timelines;

import static java.util.Objects.requireNonNull;

import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.feed.StoredSubscription;
import dev.headway.engine.indexes.IndexCopies;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.listing.ScanListing;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Fanout;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.time.Timing;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.Subscription;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.paging.TableListing;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport;
import dev.headway.port.StoredReport.Place;
import dev.headway.port.VersionStore;
import dev.headway.state.Codec;
import dev.headway.timelines.Loaded;
import dev.headway.timelines.Report;
import dev.headway.timelines.ReportChange;
import dev.headway.timelines.Reports;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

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
  private final CurrentState current;

  /** Creates the handle for a type, and declares its indexes to the instance. */
  public StoredTimeline(IndexedType indexed, Codec<T> codec, TimelineOptions<T> options) {
    this.engine = indexed.engine();
    this.indexed = indexed;
    this.codec = new CheckedCodec<>(codec, indexed.indexing()::reserves);
    this.options = options;
    this.current = new CurrentState(indexed);
    options
        .indexes()
        .forEach(index -> indexed.indexing().declare(indexed.type(), index, this.codec));
  }

  @Override
  public Report<T> record(String id, T state) {
    return record(id, now -> now.truncatedTo(engine.store().timePrecision()), state);
  }

  @Override
  public Report<T> record(String id, Instant time, T state) {
    requireNonNull(time, "time");
    return record(id, now -> time, state);
  }

  private Report<T> record(String id, UnaryOperator<Instant> timeAt, T state) {
    RecordKey key = key(id);
    Deadline deadline = engine.timing().deadline();
    prepare(key, deadline);
    Instant now = engine.time(key, deadline);
    Instant time = timeAt.apply(now);
    check(key, time, now);
    CheckedCodec.Encoded<T> encoded = codec.encode(key, state, null);
    // Keys that cannot be stored are refused before the report is.
    var unused = indexed.entries(key, encoded.attributes(), time, null, List.of());
    long expiresAt = options.maxAge().map(age -> now.plus(age).getEpochSecond()).orElse(0L);
    return Timing.repeatable(
        key + " at " + time,
        time.toString(),
        () -> {
          StoredReport stored =
              ReportSlots.put(
                  engine,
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
    engine.writes().checkOpen(indexed.type());
    // Those of one instant go one after another, so that they keep the list's order.
    List<Report<T>> given = List.copyOf(reports);
    Map<List<@Nullable Object>, List<Integer>> byInstant = new LinkedHashMap<>();
    for (int i = 0; i < given.size(); i++) {
      byInstant
          .computeIfAbsent(
              Arrays.asList(given.get(i).id(), given.get(i).time()), any -> new ArrayList<>())
          .add(i);
    }
    Map<Integer, Loaded<T>> loaded = new ConcurrentSkipListMap<>();
    Fanout.map(
        engine.timing(),
        indexed.type(),
        List.copyOf(byInstant.values()),
        options.parallelism(),
        places -> {
          places.forEach(place -> loaded.put(place, load(given.get(place))));
          return true;
        });
    return List.copyOf(loaded.values());
  }

  private Loaded<T> load(Report<T> report) {
    try {
      record(report.id(), report.time(), report.state());
      return new Loaded<>(report, Optional.empty());
    } catch (StoreRejectedException concernsAll) {
      throw concernsAll;
    } catch (HeadwayException e) {
      return new Loaded<>(report, Optional.of(e));
    }
  }

  @Override
  public Optional<Report<T>> latest(String id) {
    return asOf(id, Timestamps.MAX);
  }

  @Override
  public Map<String, Report<T>> latestOfEach(Collection<String> ids) {
    List<String> distinct = ids.stream().map(id -> key(id).id()).distinct().toList();
    Map<String, Report<T>> found = new LinkedHashMap<>();
    Fanout.map(engine.timing(), indexed.type(), distinct, options.parallelism(), this::latest)
        .forEach(latest -> latest.ifPresent(report -> found.put(report.id(), report)));
    return Collections.unmodifiableMap(found);
  }

  @Override
  public Optional<Report<T>> asOf(String id, Instant time) {
    return range(id).within(Instant.MIN, time).last(engine.timing().deadline()).map(this::decode);
  }

  @Override
  public Reports<T> reports(String id) {
    return new StoredReports<>(range(id), this::decode, false);
  }

  @Override
  public TableListing<Report<T>> all(ScanOptions scan) {
    return new ScanListing<>(
        LatestAssembler.plan(engine, indexed.type()), report -> Optional.of(decode(report)), scan);
  }

  @Override
  public TableListing<Report<T>> allReports(ScanOptions scan) {
    return new ScanListing<>(
        ReportAssembler.plan(engine, indexed.type()), report -> Optional.of(decode(report)), scan);
  }

  @Override
  public Subscription onChange(ChangeHandler<? super ReportChange<T>> handler) {
    return StoredSubscription.of(
        new ReportChanges<>(engine, indexed.type(), this::decode), handler);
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
    RecordKey key = key(id);
    prepare(key, engine.timing().deadline());
    // The report that takes its place needs its keys.
    indexed.checkComplete(key);
    delete(range(id).within(time, time));
  }

  @Override
  public void erase(String id) {
    engine.checkRead(key(id));
    delete(range(id));
  }

  @Override
  public ScanReport verifyIndexes(ScanOptions scan) {
    return current.scan(indexed, scan, false);
  }

  @Override
  public ScanReport repairIndexes(ScanOptions scan) {
    return current.scan(indexed, scan, true);
  }

  @Override
  public void releaseIndex(String name) {
    indexed.release(name);
  }

  private void prepare(RecordKey key, Deadline deadline) {
    engine.checkRead(key);
    indexed.required().load(engine, key, deadline);
  }

  private void check(RecordKey key, Instant time, Instant now) {
    TimeLimits.checkSkew(key, time, now, options.maxSkew());
    ChronoUnit precision = engine.store().timePrecision();
    if (time.isBefore(Timestamps.MIN)
        || time.isAfter(Timestamps.MAX)
        || !time.truncatedTo(precision).equals(time)) {
      throw new InvalidInputException(
          key + ": the time " + time + " must be in the years 0 to 9999, and in whole " + precision,
          null);
    }
  }

  private void delete(ReportRange removed) {
    RecordKey key = removed.key();
    Deadline deadline = engine.timing().deadline();
    IndexCopies copies = new IndexCopies(indexed, key);
    List<StoredReport> recent =
        copies.statesWanted() > 1
            ? removed.items(true, null, copies.statesWanted(), deadline).items()
            : List.of();
    recent.forEach(report -> copies.addState(report.state(), report.place().time()));
    Timing.repeatable(
        key,
        "",
        () -> {
          if (!recent.isEmpty()) {
            // The reports say where the copies are, so a repeat needs them until those are gone.
            current.leave(removed);
            copies.awaitGone(copy -> current.isOldCopy(copy, removed), deadline);
          }
          boolean any = removed.deleteAll();
          Timing.finish(key, "", () -> current.afterDelete(key, any));
          return true;
        });
  }

  private ReportRange range(String id) {
    return ReportRange.all(engine, key(id));
  }

  private Report<T> decode(StoredReport stored) {
    return new Report<>(
        stored.key().id(), stored.place().time(), codec.decode(stored.key(), stored.state()));
  }

  private RecordKey key(String id) {
    return new RecordKey(RecordKey.Kind.TIMELINE, indexed.type(), id, "");
  }
}
