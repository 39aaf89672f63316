package dev.headway.engine.commit;

import dev.headway.engine.write.Answer;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Where a commit loop stands. Each step handles one state, and makes at most one kind of request.
 */
sealed interface State {
  State NEEDS_HEADS = new NeedsHeads();

  /** Between commits: it has to lease the records, and get heads for them. */
  record NeedsHeads() implements State {}

  /** It has heads, and runs the waiting calls' functions on them. */
  record Deciding(Batch batch) implements State {}

  /**
   * The batch writes nothing, so a read has to confirm the head that it was decided on (rule 5).
   */
  record Confirming(Batch batch) implements State {}

  /** The head has no room until earlier entries have their items (rule 10). */
  record AwaitingHistory(Batch batch, CompletableFuture<Void> stored) implements State {}

  /** The store has rejected the commit for a reason that passes, and no attempt can have landed. */
  record BackingOff(SealedCommit commit) implements State {}

  /** The states in which a caller who leaves is told that the outcome is unknown. */
  sealed interface InFlight extends State {
    SealedCommit commit();
  }

  /**
   * The commit is to be sent.
   *
   * @param uncertain whether an earlier attempt may have landed, so that nothing else may be sent
   *     (rules 3 and 4)
   */
  record Sending(SealedCommit commit, boolean uncertain) implements InFlight {}

  /**
   * Its condition has failed, and the owner of the next version tells whether that was its own
   * doing (rule 3).
   *
   * @param found the heads that have been seen since
   * @param confirms the calls up to this arrival began before the request that failed
   * @param searches how often the deciding version was not to be found
   */
  record CheckingOutcome(
      SealedCommit commit,
      boolean uncertain,
      Map<RecordKey, Head> found,
      long confirms,
      int searches)
      implements InFlight {}

  /** It has landed, and its callers are still to be answered. */
  record Landed(SealedCommit commit, List<Answer<?>> answers) implements InFlight {}
}
