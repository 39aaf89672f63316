package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.indexes.Indexing;
import dev.headway.engine.indexes.RequiredIndexes;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.records.NewVersion;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.engine.versions.VersionItems;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.NotFoundException;
import dev.headway.internal.scalars.Utf8;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A conversation's artifacts as they are stored, whatever their type. */
record ArtifactItems(Engine engine, RecordKey conversation) {
  /** A search can take a request for each, and all share one deadline. */
  private static final int SEARCHED_AT_ONCE = 25;

  /** Returns the type that all artifacts have, which has no index. */
  IndexedType type() {
    return new IndexedType(
        engine,
        RecordKey.Kind.ARTIFACT,
        RecordKey.CONVERSATION_TYPE,
        new Indexing(engine.store()::reserves),
        RequiredIndexes.none(),
        StoredVersion::time);
  }

  /**
   * Returns the newest versions of the artifacts after that name: by their keys if the head lists
   * them, and otherwise by a search.
   */
  Slice<StoredVersion, String> after(
      Head head, @Nullable String name, int limit, Deadline deadline) {
    List<String> names = ArtifactNames.of(head).orElse(null);
    if (names == null) {
      List<StoredVersion> found = new ArrayList<>();
      String next = name;
      do {
        Slice<StoredVersion, String> slice = search(next, limit - found.size(), deadline);
        found.addAll(slice.items());
        next = slice.resume();
      } while (next != null && found.size() < Math.min(limit, SEARCHED_AT_ONCE));
      return new Slice<>(found, next);
    }
    List<String> later =
        names.stream().filter(each -> name == null || Utf8.ORDER.compare(each, name) > 0).toList();
    List<StoredVersion> found =
        engine
            .heads(later.stream().limit(limit).map(conversation::artifact).toList(), deadline)
            .values()
            .stream()
            .flatMap(artifact -> artifact.live().stream())
            .toList();
    return new Slice<>(found, later.size() > limit ? later.get(limit - 1) : null);
  }

  /** Returns the newest version of every artifact, erased ones too, read as they are consumed. */
  Stream<StoredVersion> all() {
    return Pager.all((@Nullable String after) -> search(after, 1, engine.timing().deadline()));
  }

  /**
   * Erases an artifact, and removes its versions and their parts.
   *
   * @param access returns the conversation's summary, or throws if the caller may not
   */
  void erase(String name, Function<Draft, Summary> access) {
    RecordKey key = conversation.artifact(name);
    end(
        key,
        access,
        current -> current.life() != StoredVersion.Life.ERASED,
        StoredVersion.Life.ERASED);
    Timing.finish(
        key,
        "",
        () -> {
          new VersionItems(engine, key).afterErase();
          var unused = new UploadSweep(engine, conversation, key::equals).remove();
        });
  }

  /**
   * Takes the state off an artifact's head if that has expired. Its versions stay until their own
   * expiry, if they have one.
   */
  void expire(RecordKey key, Function<Draft, Summary> access) {
    end(key, access, this::hasExpired, StoredVersion.Life.DELETED);
  }

  boolean hasExpired(StoredVersion newest) {
    return newest.life() == StoredVersion.Life.LIVE
        && engine.timing().hasExpired(newest.expiresAt());
  }

  /**
   * Adds a version without a state, if the newest is {@code due}. One that only deletes has expired
   * from the start, so nobody sees it.
   */
  private void end(
      RecordKey key,
      Function<Draft, Summary> access,
      Predicate<StoredVersion> due,
      StoredVersion.Life life) {
    Timing timing = engine.timing();
    Change<Boolean> change =
        drafts -> {
          Summary summary = access.apply(drafts.get(0));
          Draft draft = drafts.get(1);
          StoredVersion current = draft.current();
          if (current == null) {
            throw new NotFoundException(key + ": there is no such artifact", null);
          }
          if (!due.test(current)) {
            return new Verdict<>(List.of(), () -> false);
          }
          long number = current.number() + 1;
          boolean erases = life == StoredVersion.Life.ERASED;
          StoredVersion tombstone =
              new StoredVersion(
                  key,
                  number,
                  Collections.max(List.of(timing.now(), current.time())),
                  draft.commitId(),
                  Attributes.EMPTY,
                  life,
                  Attributes.EMPTY,
                  erases ? 0 : current.expiresAt());
          return new Verdict<>(
              List.of(
                  ConversationStep.of(ArtifactNames.with(summary, key.name(), false), timing),
                  new NewVersion(tombstone, List.of(), erases ? number : 1, null)),
              () -> true);
        };
    var unused =
        engine
            .writes()
            .run(new Write<>(List.of(conversation, key), change, null, timing.deadline(), 0));
  }

  private Slice<StoredVersion, String> search(
      @Nullable String after, int limit, Deadline deadline) {
    return engine.request(
        conversation,
        deadline,
        timeout -> engine.conversations().artifacts(conversation, after, limit, timeout));
  }
}
