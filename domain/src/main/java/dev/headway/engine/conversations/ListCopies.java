package dev.headway.engine.conversations;

import dev.headway.engine.Engine;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.time.Deadline;
import dev.headway.paging.Listing;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ListedConversation;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The copies of one owner's conversations in the lists, which lag behind an erase. */
record ListCopies(Owner owner) {
  /** Waits until no list shows a conversation, which had that summary before it was erased. */
  void awaitGone(RecordKey key, Summary last, Deadline deadline) {
    await(key, List.of(Summary.Status.values()), last, copy -> true, deadline);
  }

  /** Waits until no list that users read shows the text of a message that has been erased. */
  void awaitPreview(RecordKey key, long number, Deadline deadline) {
    await(
        key,
        List.of(Summary.Status.ACTIVE, Summary.Status.ARCHIVED),
        new Summary(owner.engine().head(key, deadline).state()),
        copy -> Previews.shows(copy, number),
        deadline);
  }

  /**
   * Waits until the list over all owners has no such copy at the place that {@code last} gives it.
   */
  void awaitShard(RecordKey key, Summary last, Predicate<Summary> erased, Deadline deadline) {
    Engine engine = owner.engine();
    if (!last.text(Summary.SHARD).isEmpty()) {
      engine
          .timing()
          .awaitIndex(
              key,
              deadline,
              () ->
                  engine
                      .request(
                          key,
                          engine.timing().deadline(),
                          timeout -> engine.conversations().inShard(key, last, timeout))
                      .stream()
                      .anyMatch(hit -> hit.key().equals(key) && erased.test(hit.summary())));
    }
  }

  /** Returns one slice of a list. */
  Slice<ListedConversation, Attributes> slice(
      ConversationGroup group, @Nullable Attributes after, int limit) {
    Engine engine = owner.engine();
    return engine.request(
        "the inbox",
        engine.timing().deadline(),
        timeout -> engine.conversations().list(group, after, limit, timeout));
  }

  /**
   * A list that lags can have the conversation at any earlier place, so the owner's are read whole.
   */
  private void await(
      RecordKey key,
      List<Summary.Status> lists,
      Summary last,
      Predicate<Summary> erased,
      Deadline deadline) {
    for (Summary.Status status : lists) {
      ConversationGroup group = new ConversationGroup.OfOwner(owner.name(), status);
      owner
          .engine()
          .timing()
          .awaitIndex(
              key,
              deadline,
              () ->
                  Pager.all(
                          (@Nullable Attributes after) ->
                              slice(group, after, Listing.MAX_PAGE_SIZE))
                      .anyMatch(hit -> hit.key().equals(key) && erased.test(hit.summary())));
    }
    awaitShard(key, last, erased, deadline);
  }
}
