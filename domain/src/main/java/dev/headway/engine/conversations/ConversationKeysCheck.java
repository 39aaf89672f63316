package dev.headway.engine.conversations;

import dev.headway.checks.Finding;
import dev.headway.engine.Engine;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.maintenance.Scan;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Checks a conversation's places in the lists, and perhaps repairs them.
 *
 * @param shards of the list over all owners; 0 if it is not declared
 */
record ConversationKeysCheck(Engine engine, Duration maxSkew, int shards, boolean repair)
    implements Scan.Inspector {
  @Override
  public List<Finding> inspect(RecordKey key, Head head, ReadRate rate) {
    if (!head.exists()) {
      return List.of(ConversationAudit.orphaned(key));
    }
    Summary summary = new Summary(head.state());
    if (head.live().isEmpty() || summary.owner().isEmpty()) {
      return List.of();
    }
    return summary.status() == Summary.Status.DELETED
        ? check(
                key,
                summary,
                deleted -> Summaries.withStatus(deleted, deleted.status()),
                "it is not in its owner's list of deleted conversations")
            .stream()
            .toList()
        : Stream.concat(
                checkActivity(key, summary).stream(),
                check(
                    key,
                    summary,
                    listed -> Owner.placed(key, listed, shards),
                    "it is not in its shard of the list over all owners")
                    .stream())
            .toList();
  }

  private Optional<Finding> checkActivity(RecordKey key, Summary summary) {
    Instant now = engine.timing().now();
    Instant activity = summary.lastActivity().orElse(Instant.EPOCH);
    boolean future = TimeLimits.isTooFarAhead(activity, now, maxSkew);
    if (!future && summary.state().get(Summary.OUT_OF_STEP) == null) {
      return Optional.empty();
    }
    boolean mended =
        repair
            && engine.request(
                key,
                engine.timing().deadline(),
                timeout ->
                    engine
                        .conversations()
                        .resetActivity(key, summary, future ? now : activity, timeout));
    return Optional.of(
        future
            ? new Finding(
                key.id(),
                Finding.Problem.FUTURE_ACTIVITY,
                "its last activity is " + activity,
                mended)
            : new Finding(
                key.id(),
                Finding.Problem.STALE_INDEX_KEYS,
                "its index key does not match its last activity",
                mended));
  }

  private Optional<Finding> check(
      RecordKey key, Summary summary, UnaryOperator<Summary> due, String detail) {
    if (due.apply(summary).equals(summary)) {
      return Optional.empty();
    }
    if (repair) {
      engine.run(
          key,
          Change.of(
              draft -> {
                StoredVersion live = draft.live();
                return live == null
                    ? new Effect.Keep()
                    : ConversationStep.of(due.apply(new Summary(live.state())), engine.timing());
              }),
          engine.timing().deadline());
    }
    return Optional.of(new Finding(key.id(), Finding.Problem.STALE_INDEX_KEYS, detail, repair));
  }
}
