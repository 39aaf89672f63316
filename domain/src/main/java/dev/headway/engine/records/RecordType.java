package dev.headway.engine.records;

import dev.headway.checks.Finding;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.maintenance.Audit;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.notes.NoteContent;
import dev.headway.engine.outcome.Result;
import dev.headway.engine.paging.Loader;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.BriefWait;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.versions.VersionSequence;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.errors.DamagedDataException;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.Retention;
import dev.headway.port.StoredVersion;
import dev.headway.records.History;
import dev.headway.records.Note;
import dev.headway.records.RecordOptions;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One type of numbered record: how its versions are made and read.
 *
 * @param <T> the state's type
 */
public final class RecordType<T> implements Loader<StoredVersion, Version<T>> {
  public final CheckedCodec<T> codec;
  public final Engine engine;
  private final IndexedType indexed;
  final Retention retention;
  private final VersionContent content;

  /**
   * Creates a type whose heads get the keys of {@code indexed}, and whose history the options
   * bound.
   */
  public RecordType(IndexedType indexed, Codec<T> codec, RecordOptions<T> options) {
    this(
        indexed,
        new CheckedCodec<>(codec, indexed.indexing()::reserves),
        options,
        VersionContent.IN_ITEMS);
  }

  /** The same, for a type whose states may lie apart from its items. */
  public RecordType(
      IndexedType indexed,
      CheckedCodec<T> codec,
      RecordOptions<T> options,
      VersionContent content) {
    this.engine = indexed.engine();
    this.codec = codec;
    this.content = content;
    this.indexed = indexed;
    this.retention =
        new Retention(options.maxVersions(), options.maxAge().map(Duration::toMillis).orElse(0L));
  }

  @Override
  public long largeBytes(StoredVersion stored) {
    return content.largeBytes(stored);
  }

  @Override
  public Optional<Version<T>> load(StoredVersion stored, Deadline deadline) {
    return content.load(stored, deadline).map(this::decode);
  }

  /** Returns a version that holds its state as users see it. */
  public Version<T> decode(StoredVersion stored) {
    return decode(stored, false);
  }

  /** Returns the version with that number; empty if the record has not reached it. */
  public Optional<Version<T>> version(RecordKey key, long number, Deadline deadline) {
    Head head = engine.head(key, deadline);
    return number < 1 || number > head.latest()
        ? Optional.empty()
        : Optional.of(version(key, head, number, false, deadline));
  }

  /** Checks one record's items against its head, and perhaps mends them. */
  public List<Finding> check(RecordKey key, boolean mend) {
    return Audit.run(
        indexed,
        key,
        engine.head(key, engine.timing().deadline()),
        mend,
        ReadRate.unlimited(engine.timing(), key));
  }

  /** Returns a record's versions. {@code access} throws if the caller may not read them. */
  public History<T> history(RecordKey key, Consumer<Deadline> access) {
    return new StoredHistory<>(this, key, access, Span.ALL, Instant.MIN, Instant.MAX);
  }

  /** Returns the change that writes what {@code function} makes of the state, if there is one. */
  public Change<Version<T>> createOrUpdate(Function<Optional<T>, T> function, WriteOptions write) {
    return RecordChange.plain(
        this,
        RecordChange.Precondition.EITHER,
        Version.Status.LIVE,
        write,
        RecordChange.updating(this, write, function));
  }

  /** Returns the effect that makes {@code state} the record's next version. */
  public NewVersion next(Draft draft, Attributes state, StoredVersion.Life life, NoteContent note) {
    return numbered(draft.latest() + 1, draft, state, life, note);
  }

  /**
   * Like {@link #next}. Only an erase may leave numbers out, since it raises the floor past them.
   */
  NewVersion numbered(
      long number, Draft draft, Attributes state, StoredVersion.Life life, NoteContent note) {
    StoredVersion version =
        retention.version(
            draft.key(),
            number,
            engine.timing().now(),
            draft.commitId(),
            state,
            life,
            note.stored(),
            draft.current());
    return new NewVersion(
        version,
        life == StoredVersion.Life.LIVE
            ? indexed.entries(draft.key(), state, version.time(), draft.live(), draft.indexed())
            : List.of(),
        life == StoredVersion.Life.ERASED ? number : retention.floor(number),
        null);
  }

  boolean hasIndexes() {
    return !indexed.indexing().isEmpty();
  }

  /** Returns a version whose state is decoded already. */
  Version<T> version(StoredVersion stored, @Nullable T state, boolean replay) {
    Version.Status status =
        switch (stored.life()) {
          case LIVE -> Version.Status.LIVE;
          case DELETED -> Version.Status.DELETED;
          case ERASED -> Version.Status.ERASED;
        };
    return new Version<>(
        id(stored.key()),
        stored.number(),
        status,
        stored.time(),
        state,
        new Note(new NoteContent(stored.note())),
        replay);
  }

  /** Returns a version that the head has reached. */
  Version<T> version(RecordKey key, Head head, long number, boolean replay, Deadline deadline) {
    return version(
        key, number, new VersionSequence(engine, key).find(head, number, deadline), replay);
  }

  /** Returns that version, which is pruned unless it was found. */
  Version<T> version(RecordKey key, long number, Optional<StoredVersion> found, boolean replay) {
    return found
        .map(stored -> decode(stored, replay))
        .orElseGet(
            () ->
                new Version<>(
                    id(key), number, Version.Status.PRUNED, null, null, Note.NONE, replay));
  }

  /** Returns the version that a request made or saw. */
  public Version<T> versionOf(Result result, boolean replay, Deadline deadline) {
    // A transaction's marker can be visible before its head.
    RecordKey key = result.key();
    return new BriefWait(engine.timing(), deadline)
        .find(
            key,
            () ->
                Optional.of(engine.head(key, deadline))
                    .filter(head -> head.latest() >= result.version()))
        .map(head -> new VersionSequence(engine, key).find(head, result.version(), deadline))
        .filter(
            found ->
                result.answer() != Marker.Answer.APPLIED
                    || found.stream().noneMatch(version -> version.isNotOwnedBy(result.commitId())))
        .map(
            found ->
                version(
                    key,
                    result.version(),
                    found.flatMap(stored -> content.load(stored, deadline)),
                    replay))
        .orElseThrow(
            () ->
                new DamagedDataException(
                    key
                        + ": a request's version "
                        + result.version()
                        + " is beyond the head or is another's, as when the head is restored from a backup without the record's other items",
                    null));
  }

  private Version<T> decode(StoredVersion stored, boolean replay) {
    boolean stateless = stored.life() == StoredVersion.Life.ERASED;
    return version(
        stored,
        stateless
            ? null
            : codec.decode(stored.key() + " version " + stored.number(), stored.state()),
        replay);
  }

  private static String id(RecordKey key) {
    return key.kind() == RecordKey.Kind.ARTIFACT ? key.name() : key.id();
  }
}
