package dev.headway.dynamodb;

import dev.headway.errors.HeadwayException;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.ReportStore;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredVersion;
import dev.headway.port.TimeBudget;
import dev.headway.state.Value;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Moves timelines' heads out of their reports' partition, where format 1 has them and where a plain
 * query for the newest report finds them first. A head is read from both places, and the next
 * commit deletes the old one.
 */
record TimelineHeads(Table table) {
  /** Returns the head to decide on, given the one in its place and the item in the old place. */
  Head merge(RecordKey key, Head head, Map<String, AttributeValue> oldItem) {
    if (!Item.isKind(oldItem, HeadItems.KIND) || Item.number(oldItem, Attribute.FORMAT, 0) != 1) {
      return head;
    }
    Head old = table.heads.read(key, oldItem);
    // An earlier release may still be writing the old one.
    Head newer =
        head.newest() == null
                || (old.newest() != null && old.newest().time().isAfter(head.newest().time()))
            ? old
            : head;
    StoredVersion shown = newer.newest();
    if (shown == null) {
      return head;
    }
    StoredVersion outdated =
        new StoredVersion(
            key,
            shown.number(),
            shown.time(),
            shown.commitId(),
            shown.state(),
            shown.life(),
            shown.note().with(ReportStore.OUTDATED, new Value.Bool(true)),
            shown.expiresAt());
    return new Head(
        head.token(), outdated, 1, Head.Expiring.NONE, newer.indexed(), List.of(), List.of());
  }

  /** Returns what came of a commit, once the old head that it replaces is gone. */
  CommitResult finish(Commit commit, CommitResult result, TimeBudget budget) {
    if (result instanceof CommitResult.Conflict conflict) {
      // The item that failed the condition says nothing of the old place.
      return new CommitResult.Conflict(Map.of(), conflict.resent());
    }
    StoredVersion replaced = commit.base().newest();
    boolean mayHaveOld =
        (commit.next().live().isEmpty() && !Keys.isOthersHead(commit.key()))
            || (replaced != null && replaced.note().get(ReportStore.OUTDATED) != null);
    if (!(result instanceof CommitResult.Committed) || !mayHaveOld) {
      return result;
    }
    try {
      if (table
          .delete(commit.key(), List.of(commit.key()), table.keys::oldHead, budget)
          .isEmpty()) {
        return result;
      }
      return new CommitResult.Unknown(
          new StoreUnavailableException("the deletion of an old head was left unprocessed", null));
    } catch (StoreUnavailableException | HeadwayException e) {
      return new CommitResult.Unknown(e);
    }
  }
}
