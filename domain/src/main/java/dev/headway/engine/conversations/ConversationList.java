package dev.headway.engine.conversations;

import dev.headway.conversations.Conversation;
import dev.headway.engine.Engine;
import dev.headway.engine.indexes.MergingPager;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.ListedConversation;
import dev.headway.port.Slice;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Conversations by their last activity: one owner's inbox or archive, or everyone's. */
final class ConversationList extends MergingPager<ListedConversation, Conversation> {

  private final String scope;
  private final ConversationIndex index;
  private final List<? extends ConversationGroup> shards;
  private final Predicate<Summary> belongs;
  private final Timing timing;
  private final Optional<Duration> maxAge;

  ConversationList(
      Engine engine,
      String scope,
      List<? extends ConversationGroup> shards,
      Predicate<Summary> belongs,
      Optional<Duration> maxAge) {
    super(engine, shards.size(), true);
    this.scope = scope;
    this.index = engine.conversations();
    this.shards = shards;
    this.belongs = belongs;
    this.timing = engine.timing();
    this.maxAge = maxAge;
  }

  @Override
  protected String scope() {
    return scope;
  }

  @Override
  protected Object identity(Conversation conversation) {
    return conversation.id();
  }

  @Override
  protected Slice<ListedConversation, Attributes> query(
      int shard, @Nullable Attributes after, int limit, Duration timeout) {
    Slice<ListedConversation, Attributes> slice =
        index.list(shards.get(shard), after, limit, timeout);
    // After one that is beyond the retention, all are.
    return slice.items().stream()
            .anyMatch(hit -> isIdle(hit) && hit.summary().state().get(Summary.OUT_OF_STEP) == null)
        ? new Slice<>(slice.items(), null)
        : slice;
  }

  @Override
  protected List<Conversation> resolve(List<ListedConversation> hits, Deadline deadline) {
    return hits.stream()
        .filter(hit -> belongs.test(hit.summary()) && !isIdle(hit))
        .map(hit -> Summaries.view(hit.key(), hit.summary(), timing))
        .toList();
  }

  private boolean isIdle(ListedConversation hit) {
    return maxAge.isPresent() && hit.summary().isIdleSince(Owner.cutoff(maxAge, timing));
  }
}
