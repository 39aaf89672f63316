package dev.headway.engine.conversations;

import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.paging.Listing;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.ListedConversation;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Removes a conversation from the table, and waits for the lists to drop what has been erased. */
record Erasure(Owner owner) {
  void conversation(RecordKey key) {
    Timing timing = owner.engine().timing();
    Deadline deadline = timing.deadline();
    Summary tombstone =
        Summaries.withStatus(
            new Summary(Attributes.builder(1).put(Summary.OWNER, owner.erasedName()).build()),
            Summary.Status.DELETED);
    // Bare activity moves a conversation in the lists without a commit, so its place is read
    // afresh.
    Head head = owner.engine().head(key, deadline);
    // Where other code has deleted the head, nothing says whose the rest is, and nobody can read
    // it.
    boolean orphaned = head.newest() == null && (hasMessages(key) || hasArtifacts(key, deadline));
    Change<Effect> erase =
        Change.of(
            draft -> {
              StoredVersion current = draft.current();
              if (current == null ? !orphaned : !owner.owns(new Summary(current.state()))) {
                throw owner.notFound(key);
              }
              return new ConversationStep(tombstone, null, null, true);
            });
    Summary before = new Summary(head.state());
    owner.engine().run(key, erase, deadline);
    Timing.finish(
        key,
        "",
        () -> {
          // Messages and artifacts commit with the head, but a receipt can be on its way.
          HistoryWriter.twice(timing, key, () -> purge(key));
          awaitLists(key, before, copy -> true, deadline);
        });
  }

  /** Waits until no list shows the text of a message that has been erased. */
  void awaitPreview(RecordKey key, long number, Deadline deadline) {
    Timing.finish(
        key,
        "",
        () ->
            awaitLists(
                key,
                new Summary(owner.engine().head(key, deadline).state()),
                copy -> Previews.shows(copy, number),
                deadline));
  }

  /** Returns whether any artifact is stored under that id. */
  boolean hasArtifacts(RecordKey key, Deadline deadline) {
    return Pager.all(
            (@Nullable String after) ->
                owner
                    .engine()
                    .request(key, deadline, timeout -> index().artifacts(key, after, 1, timeout)))
        .findAny()
        .isPresent();
  }

  private boolean hasMessages(RecordKey key) {
    return Pager.all(
            (@Nullable Long from) ->
                request(
                    key,
                    timeout ->
                        index().messages(key, from == null ? 1 : from, Long.MAX_VALUE, 1, timeout)))
        .findAny()
        .isPresent();
  }

  private void purge(RecordKey key) {
    boolean done;
    do {
      done = request(key, timeout -> index().purge(key, timeout));
    } while (!done);
  }

  /**
   * A list that lags can have the conversation at any earlier place, so the owner's are read whole.
   */
  private void awaitLists(
      RecordKey key, Summary last, Predicate<Summary> erased, Deadline deadline) {
    Timing timing = owner.engine().timing();
    Predicate<ListedConversation> stale =
        hit -> hit.key().equals(key) && erased.test(hit.summary());
    for (Summary.Status list : List.of(Summary.Status.ACTIVE, Summary.Status.ARCHIVED)) {
      timing.awaitIndex(
          key,
          deadline,
          () ->
              Pager.all(
                      (@Nullable Attributes after) ->
                          request(
                              key,
                              timeout ->
                                  index()
                                      .list(
                                          new ConversationGroup.OfOwner(owner.name(), list),
                                          after,
                                          Listing.MAX_PAGE_SIZE,
                                          timeout)))
                  .anyMatch(stale));
    }
    if (!last.text(Summary.SHARD).isEmpty()) {
      timing.awaitIndex(
          key,
          deadline,
          () ->
              request(key, timeout -> index().inShard(key, last, timeout)).stream()
                  .anyMatch(stale));
    }
  }

  private <V> V request(RecordKey key, Function<Duration, V> request) {
    return owner.engine().request(key, owner.engine().timing().deadline(), request);
  }

  private ConversationIndex index() {
    return owner.engine().conversations();
  }
}
