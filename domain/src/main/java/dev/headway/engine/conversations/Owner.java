package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.indexes.RequiredIndexes;
import dev.headway.engine.indexes.Shards;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.NotFoundException;
import dev.headway.internal.encoding.Digest;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One owner's way into conversations: every read and write passes its check.
 *
 * @param engine the instance
 * @param required what the last repair has left of the list over all owners
 * @param name the owner
 * @param adminShards of the list over all owners; 0 if there is none
 */
record Owner(Engine engine, RequiredIndexes.OfType required, String name, int adminShards) {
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

  /** Returns whether the conversation is or was this owner's. */
  boolean owns(Summary summary) {
    return summary.owner().equals(name)
        || (summary.status() == Summary.Status.DELETED && summary.owner().equals(erasedName()));
  }

  /** Returns what an erased conversation keeps of its owner, so that the erase can run again. */
  String erasedName() {
    return Digest.text(Attributes.builder(1).put("owner", name).build());
  }

  /**
   * Returns the effect that stores a summary, with its place in the list over all owners. An
   * instance that does not declare that list takes its shards from the last repair.
   */
  Effect step(
      RecordKey key, Summary summary, @Nullable Instant activity, @Nullable StoredMessage message) {
    int shards = shards(required, adminShards, key);
    return new ConversationStep(placed(key, summary, shards), activity, message, false);
  }

  /**
   * Returns a write that only this owner can make or learn the answer of.
   *
   * @param keys the conversation first
   */
  <R> Write<R> write(
      List<RecordKey> keys,
      String operation,
      WriteOptions options,
      Change<R> decide,
      BiFunction<List<Marker>, Deadline, R> replay) {
    Change<R> guarded =
        new Change<>() {
          @Override
          public Verdict<R> decide(List<Draft> drafts) {
            return decide.decide(drafts);
          }

          @Override
          public void checkAccess(Deadline deadline) {
            head(keys.get(0), deadline);
          }

          @Override
          public R replay(List<Marker> markers, Deadline deadline) {
            return replay.apply(markers, deadline);
          }
        };
    return Write.of(keys, () -> operation, guarded, options, engine.timing());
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
    if (newest == null || !new Summary(newest.state()).isVisibleTo(name)) {
      throw notFound(key);
    }
    return new Summary(newest.state());
  }
}
