package dev.headway.engine.conversations;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Fanout;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/**
 * Removes conversations from the table. The first commit leaves a tombstone, which stays in a list
 * until a second one notes that all else is gone. So an erase that is cut short can be found again.
 */
record Erasure(Engine engine) {
  private static final int PARALLEL_CONVERSATIONS = 8;

  /** Erases one of an owner's conversations, and waits until no list shows it. */
  void erase(Owner owner, RecordKey key) {
    Deadline deadline = engine.timing().deadline();
    // Bare activity moves a conversation in the lists without a commit, so its place is read
    // afresh.
    Head head = engine.head(key, deadline);
    // Where other code has deleted the head, nothing says whose the rest is, and nobody can read
    // it.
    leaveTombstone(owner, key, head.newest() == null && hasContent(key), deadline);
    Timing.finish(
        key,
        "",
        () -> {
          purge(List.of(key));
          new ListCopies(owner)
              .awaitGone(key, new Summary(head.state()), engine.timing().deadline());
        });
  }

  /** Erases those of an owner's conversations side by side, and waits for no list. */
  void eraseAll(Owner owner, List<RecordKey> keys) {
    each(keys, key -> leaveTombstone(owner, key, false, engine.timing().deadline()));
    purge(keys);
  }

  /** Erases a conversation if it is still idle since that time, and returns whether it was. */
  boolean eraseIfIdle(RecordKey key, Instant cutoff) {
    Change<Effect> change =
        Change.of(
            draft -> {
              StoredVersion live = draft.live();
              return live == null || !new Summary(live.state()).isIdleSince(cutoff)
                  ? new Effect.Keep()
                  : tombstone(Owner.erasedName(new Summary(live.state()).owner()))
                      .as(ConversationStep.Kind.ERASE_IF_IDLE);
            });
    boolean erased =
        engine.run(key, change, engine.timing().deadline()) instanceof ConversationStep;
    if (erased) {
      purge(List.of(key));
    }
    return erased;
  }

  /** Removes all that is left beside these tombstones, and takes them off their list. */
  void purge(List<RecordKey> keys) {
    // A message or a receipt can be on its way to its item.
    HistoryWriter.twice(engine.timing(), keys.get(0), () -> each(keys, this::deleteItems));
    Change<Effect> unlist =
        Change.of(
            draft -> {
              Summary summary = new Summary(requireNonNull(draft.current()).state());
              return summary.isListed()
                  ? ConversationStep.of(summary.with(Summary.UNERASED, null), engine.timing())
                      .as(ConversationStep.Kind.ERASE)
                  : new Effect.Keep();
            });
    each(keys, key -> engine.run(key, unlist, engine.timing().deadline()));
  }

  /** Returns whether any message, artifact or part is stored under that id. */
  boolean hasContent(RecordKey key) {
    return new MessageItems(engine, key).exist()
        || new ArtifactItems(engine, key).all().findAny().isPresent()
        || new UploadSweep(engine, key, any -> true).stored().findAny().isPresent();
  }

  private void leaveTombstone(Owner owner, RecordKey key, boolean orphaned, Deadline deadline) {
    Change<Effect> erase =
        Change.of(
            draft -> {
              StoredVersion current = draft.current();
              if (current == null ? !orphaned : !owner.owns(new Summary(current.state()))) {
                throw owner.notFound(key);
              }
              return tombstone(owner.erasedName());
            });
    engine.run(key, erase, deadline);
  }

  private ConversationStep tombstone(String erasedName) {
    Summary summary = new Summary(Attributes.builder(1).put(Summary.OWNER, erasedName).build());
    return ConversationStep.of(
            Summaries.withStatus(summary, Summary.Status.DELETED), engine.timing())
        .as(ConversationStep.Kind.ERASE);
  }

  private void deleteItems(RecordKey key) {
    boolean done;
    do {
      done =
          engine.request(
              key,
              engine.timing().deadline(),
              timeout -> engine.conversations().purge(key, timeout));
    } while (!done);
  }

  private void each(List<RecordKey> keys, Consumer<RecordKey> work) {
    var unused =
        Fanout.map(
            engine.timing(),
            keys.get(0),
            keys,
            PARALLEL_CONVERSATIONS,
            key -> {
              work.accept(key);
              return true;
            });
  }
}
