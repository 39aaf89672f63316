package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.content.Uploads;
import dev.headway.engine.indexes.RequiredIndexes;
import dev.headway.engine.indexes.Shards;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.NotFoundException;
import dev.headway.internal.encoding.Digest;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.records.Note;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One owner's way into conversations: every read and write passes its check.
 *
 * @param engine the instance
 * @param required what the last repair has left of the list over all owners
 * @param name the owner
 * @param adminShards of the list over all owners; 0 if there is none
 * @param maxAge the retention; empty if there is none
 */
record Owner(
    Engine engine,
    RequiredIndexes.OfType required,
    String name,
    int adminShards,
    Optional<Duration> maxAge) {
  static final String ADMIN_PARTITION = "CONVERSATIONS";

  /** Reads a conversation's head, if this owner can see it. */
  Head head(RecordKey key, Deadline deadline) {
    Head head = engine.head(key, deadline);
    visible(key, head.newest());
    return head;
  }

  /** Returns the summary that a change starts from, if this owner can see it. */
  Summary visible(Draft draft) {
    return visible(draft.key(), draft.current());
  }

  /** Returns whether this owner can see a conversation. */
  boolean sees(Summary summary) {
    return summary.isVisibleTo(name) && (maxAge.isEmpty() || !summary.isIdleSince(cutoff()));
  }

  /** Returns the time before which a last activity is beyond the retention. */
  Instant cutoff() {
    return cutoff(maxAge, engine.timing());
  }

  static Instant cutoff(Optional<Duration> maxAge, Timing timing) {
    return maxAge.map(age -> timing.now().minusMillis(age.toMillis())).orElse(Instant.MIN);
  }

  /** Returns the epoch second at which something of that time expires, or 0 for never. */
  long expiry(Instant time) {
    return maxAge.map(age -> time.plus(age).getEpochSecond()).orElse(0L);
  }

  /** Returns a conversation's messages, behind this owner's check. */
  MessageSequence messages(RecordKey key) {
    return new MessageSequence(engine, key, deadline -> head(key, deadline));
  }

  /**
   * Returns an original time as it is stored, or throws if it lies ahead or beyond the retention.
   */
  Instant checkImported(RecordKey key, Instant time, Duration maxSkew) {
    TimeLimits.checkSkew(key, time, engine.timing().now(), maxSkew);
    if (time.isBefore(Timestamps.MIN) || time.isBefore(cutoff())) {
      throw new InvalidInputException(
          key
              + ": the time "
              + time
              + " is "
              + maxAge
                  .map(
                      age ->
                          "beyond the retention of "
                              + age
                              + ", so it would be hidden at once; leave it out")
                  .orElse("before the year 0"),
          null);
    }
    return time.truncatedTo(ChronoUnit.MILLIS);
  }

  /** Returns whether the conversation is or was this owner's. */
  boolean owns(Summary summary) {
    return summary.owner().equals(name)
        || (summary.status() == Summary.Status.DELETED && summary.owner().equals(erasedName()));
  }

  /** Returns what an erased conversation keeps of its owner, so that the erase can run again. */
  String erasedName() {
    return erasedName(name);
  }

  static String erasedName(String owner) {
    return Digest.text(Attributes.builder(1).put("owner", owner).build());
  }

  /**
   * Returns the effect that stores a summary, with its place in the list over all owners. An
   * instance that does not declare that list takes its shards from the last repair.
   */
  ConversationStep step(RecordKey key, Summary summary) {
    return ConversationStep.of(
        placed(key, summary, shards(required, adminShards, key)), engine.timing());
  }

  /**
   * Returns a write that only this owner can make or learn the answer of.
   *
   * @param keys the conversation first
   * @param uploads is told which commit the write is decided for
   */
  <R> Write<R> write(
      List<RecordKey> keys,
      String operation,
      WriteOptions options,
      Uploads uploads,
      Change<R> decide,
      BiFunction<List<Marker>, Deadline, R> replay) {
    Change<R> guarded =
        new Change<>() {
          @Override
          public Verdict<R> decide(List<Draft> drafts) {
            uploads.deciding(drafts.get(0).commitId());
            return decide.decide(drafts);
          }

          @Override
          public void checkAccess(Deadline deadline) {
            head(keys.get(0), deadline);
          }

          @Override
          public R replay(List<Marker> markers, Deadline deadline) {
            uploads.replayed(markers.get(0).commitId());
            return replay.apply(markers, deadline);
          }
        };
    return Write.of(keys, () -> operation, guarded, options, engine.timing());
  }

  /**
   * Like {@link #write(List, String, WriteOptions, Uploads, Change, BiFunction)}, for a write of
   * messages.
   */
  <R> Write<R> write(
      RecordKey key,
      String operation,
      WriteOptions options,
      Uploads uploads,
      Change<R> decide,
      BiFunction<Marker, Deadline, R> replay) {
    if (options.getExpectedVersion().isPresent() || !options.getNote().equals(Note.NONE)) {
      throw new InvalidInputException(
          key
              + ": a message has no expected version, author, reason or change; put them in its type, or use NewMessages.expectingLast",
          null);
    }
    return write(
        List.of(key),
        operation,
        options,
        uploads,
        decide,
        (markers, deadline) -> replay.apply(markers.get(0), deadline));
  }

  /**
   * Returns the shards of the list over all owners, or throws if the last repair left it with other
   * than the declared ones.
   */
  static int shards(RequiredIndexes.OfType required, int declared, Object subject) {
    int stored =
        required.get().get(ADMIN_PARTITION) instanceof Value.Num count
            ? count.value().intValue()
            : declared;
    if (declared != 0 && declared != stored) {
      required.forget();
      throw new LayoutMismatchException(
          subject
              + ": the list over all owners has "
              + stored
              + " shards, and this instance declares "
              + declared
              + "; declare as many, or run repairIndexes to change them",
          null);
    }
    return stored;
  }

  /** Returns the summary in the shard that it is due; as it is, where the list is not declared. */
  static Summary placed(RecordKey key, Summary summary, int adminShards) {
    if (summary.status() == Summary.Status.DELETED) {
      return summary.with(Summary.SHARD, null);
    }
    return adminShards == 0
        ? summary
        : summary.with(
            Summary.SHARD, new Value.Text(Shards.of(ADMIN_PARTITION, key.id(), adminShards)));
  }

  NotFoundException notFound(RecordKey key) {
    return new NotFoundException(key + ": this owner has no such conversation", null);
  }

  private Summary visible(RecordKey key, @Nullable StoredVersion newest) {
    if (newest == null || !sees(new Summary(newest.state()))) {
      throw notFound(key);
    }
    return new Summary(newest.state());
  }
}
