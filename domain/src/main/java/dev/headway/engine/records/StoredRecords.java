package dev.headway.engine.records;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.engine.Engine;
import dev.headway.engine.feed.StoredSubscription;
import dev.headway.engine.indexes.IndexCopies;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.listing.HeadAssembler;
import dev.headway.engine.listing.ScanListing;
import dev.headway.engine.maintenance.Audit;
import dev.headway.engine.maintenance.Scan;
import dev.headway.engine.outcome.Result;
import dev.headway.engine.outcome.Settlement;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.engine.versions.VersionItems;
import dev.headway.engine.versions.VersionSequence;
import dev.headway.engine.write.Write;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.Subscription;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.paging.TableListing;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.records.Amounts;
import dev.headway.records.AsyncRecords;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.Decision;
import dev.headway.records.Difference;
import dev.headway.records.Fate;
import dev.headway.records.History;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.VersionChange;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * {@link Records} on a {@link VersionStore}.
 *
 * @param <T> the state's type
 */
public final class StoredRecords<T> implements Records<T> {
  final RecordType<T> type;
  private final String name;
  private final RecordWrites<T> writes;
  private final IndexedType indexed;
  private final Engine engine;

  /** Creates the handle for a type, and declares its indexes to the instance. */
  public StoredRecords(IndexedType indexed, Codec<T> codec, RecordOptions<T> options) {
    this.indexed = indexed;
    this.name = indexed.type();
    this.engine = indexed.engine();
    this.type = new RecordType<>(indexed, codec, options);
    this.writes = new RecordWrites<>(name, type);
    options.indexes().forEach(index -> indexed.indexing().declare(name, index, type.codec));
  }

  @Override
  public Version<T> create(String id, T state, WriteOptions options) {
    return engine.writes().run(writes.create(id, state, options));
  }

  @Override
  public Version<T> update(String id, UnaryOperator<T> function, WriteOptions options) {
    return engine.writes().run(writes.update(id, function, options));
  }

  @Override
  public Version<T> createOrUpdate(
      String id, Function<Optional<T>, T> function, WriteOptions options) {
    return engine.writes().run(writes.createOrUpdate(id, function, options));
  }

  @Override
  public <R> Outcome<T, R> decide(
      String id, Class<R> refusalType, Function<T, Decision<T, R>> function, WriteOptions options) {
    return engine.writes().run(writes.decide(id, refusalType, function, options));
  }

  @Override
  public Counter<T> counter(String field, Bounds bounds) {
    return CounterField.of(name, type.codec.rules(), field, null, bounds);
  }

  @Override
  public Counter<T> counter(String field, Class<? extends Number> javaType, Bounds bounds) {
    return CounterField.of(name, type.codec.rules(), field, javaType, bounds);
  }

  @Override
  public Outcome<T, OutOfBounds> add(String id, Amounts<T> amounts, WriteOptions options) {
    return engine.writes().run(writes.add(id, amounts, options));
  }

  @Override
  public Version<T> revert(String id, long number, WriteOptions options) {
    return engine.writes().run(writes.revert(id, number, options));
  }

  @Override
  public Version<T> delete(String id, WriteOptions options) {
    return engine.writes().run(writes.delete(id, options));
  }

  @Override
  public Version<T> restore(String id, WriteOptions options) {
    return engine.writes().run(writes.restore(id, options));
  }

  @Override
  public Version<T> erase(String id, WriteOptions options) {
    RecordKey key = writes.key(id);
    Deadline deadline = Write.deadline(options, engine.timing());
    engine.checkRead(key);
    IndexCopies copies = new IndexCopies(indexed, key);
    List<StoredVersion> recent =
        new VersionSequence(engine, key).highest(copies.statesWanted(), deadline);
    recent.forEach(version -> copies.addState(version.state(), version.time()));
    long highest = recent.isEmpty() ? 0 : recent.get(0).number();
    Version<T> tombstone =
        engine
            .writes()
            .run(writes.erase(id, highest, copies::addAll, Write.remaining(options, deadline)));
    Timing.finish(
        key,
        "",
        () -> {
          // The items say where the copies are, so a repeat needs them until those are gone.
          copies.awaitGone(copy -> copy.number() < tombstone.number(), deadline);
          new VersionItems(engine, key).afterErase();
        });
    return tombstone;
  }

  @Override
  public Ref<T> ref(String id) {
    return new RecordRef<>(this, writes.key(id));
  }

  @Override
  public AsyncRecords<T> async() {
    return new FutureRecords<>(writes, engine.writes());
  }

  @Override
  public Optional<Version<T>> get(String id) {
    return engine.head(writes.key(id), deadline()).live().map(type::decode);
  }

  @Override
  public Map<String, Version<T>> getAll(Collection<String> ids) {
    Map<String, Version<T>> found = new LinkedHashMap<>();
    engine
        .heads(ids.stream().map(writes::key).toList(), deadline())
        .forEach(
            (key, head) -> head.live().ifPresent(live -> found.put(key.id(), type.decode(live))));
    return Collections.unmodifiableMap(found);
  }

  @Override
  public Optional<Version<T>> version(String id, long number) {
    return type.version(writes.key(id), number, deadline());
  }

  @Override
  public Optional<Version<T>> asOf(String id, Instant time) {
    RecordKey key = writes.key(id);
    Deadline deadline = deadline();
    Head head = engine.head(key, deadline);
    long number = new VersionSequence(engine, key).lastAt(head, time, deadline);
    return Optional.of(number)
        .filter(found -> found > 0)
        .map(found -> type.version(key, head, found, false, deadline))
        .filter(
            version ->
                version.status() == Version.Status.LIVE
                    || version.status() == Version.Status.PRUNED);
  }

  @Override
  public List<Difference> diff(String id, long from, long to) {
    RecordKey key = writes.key(id);
    Deadline deadline = deadline();
    Head head = engine.head(key, deadline);
    LongFunction<Attributes> state =
        number ->
            new VersionSequence(engine, key)
                .find(head, number, deadline)
                .map(version -> type.codec.view(key + " version " + number, version.state()))
                .orElseThrow(() -> RecordWrites.noVersion(key, number));
    return Differences.between(state.apply(from), state.apply(to));
  }

  @Override
  public History<T> history(String id) {
    return type.history(writes.key(id), deadline -> {});
  }

  @Override
  public IndexQuery<Version<T>> query(Index<T> index, Key partition) {
    return indexed.query(index, partition, type::decode, Version::id);
  }

  @Override
  public TableListing<Version<T>> all(ScanOptions options) {
    return new ScanListing<>(
        HeadAssembler.plan(engine, RecordKey.Kind.RECORD, name),
        found -> found.head().live().map(type::decode),
        options);
  }

  @Override
  public TableListing<Version<T>> allVersions(ScanOptions options) {
    return new ScanListing<>(
        HistoryAssembler.plan(engine, name),
        found -> Optional.of(type.decode(found.version())),
        options);
  }

  @Override
  public Subscription onChange(ChangeHandler<? super VersionChange<T>> handler) {
    return StoredSubscription.of(new VersionChanges<>(name, type), handler);
  }

  @Override
  public ScanReport verifyIndexes(ScanOptions options) {
    return new RecordKeysCheck(indexed).scan(indexed, options, false);
  }

  @Override
  public ScanReport repairIndexes(ScanOptions options) {
    return new RecordKeysCheck(indexed).scan(indexed, options, true);
  }

  @Override
  public void releaseIndex(String name) {
    indexed.release(name);
  }

  @Override
  public List<Finding> audit(String id) {
    return type.check(writes.key(id), false);
  }

  @Override
  public ScanReport audit(ScanOptions options) {
    return check(options, false);
  }

  @Override
  public List<Finding> mend(String id) {
    return type.check(writes.key(id), true);
  }

  @Override
  public ScanReport mend(ScanOptions options) {
    return check(options, true);
  }

  @Override
  public Optional<Fate<Version<T>>> lookup(String id, String requestId) {
    Deadline deadline = deadline();
    return engine
        .settlement()
        .lookup(writes.key(id), requestId, deadline)
        .map(result -> fate(List.of(result), deadline));
  }

  @Override
  public Fate<Version<T>> settle(String ticket) {
    Deadline deadline = deadline();
    Predicate<List<RecordKey>> owns = keys -> keys.equals(List.of(writes.key(keys.get(0).id())));
    return fate(engine.settlement().settle(name, ticket, owns, deadline), deadline);
  }

  @Override
  public Fate<Version<T>> settle(String id, String requestId) {
    Deadline deadline = deadline();
    return fate(engine.settlement().settle(writes.key(id), requestId, deadline), deadline);
  }

  private ScanReport check(ScanOptions options, boolean mend) {
    return new Scan(engine, RecordKey.Kind.RECORD, name, mend ? "mend" : "audit", options)
        .run((key, head, rate) -> Audit.run(indexed, key, head, mend, rate));
  }

  private Fate<Version<T>> fate(List<Result> results, Deadline deadline) {
    return Settlement.fate(results, () -> type.versionOf(results.get(0), false, deadline));
  }

  private Deadline deadline() {
    return engine.timing().deadline();
  }
}
