package dev.headway.engine.conversations;

import dev.headway.conversations.Conversation;
import dev.headway.engine.Engine;
import dev.headway.engine.indexes.MergingPager;
import dev.headway.engine.time.Deadline;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.ListedConversation;
import dev.headway.port.Slice;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Conversations by their last activity: one owner's inbox or archive, or everyone's. */
final class ConversationList extends MergingPager<ListedConversation, Conversation> {

  private final String scope;
  private final ConversationIndex index;
  private final List<? extends ConversationGroup> shards;
  private final Predicate<Summary> belongs;

  ConversationList(
      Engine engine,
      String scope,
      List<? extends ConversationGroup> shards,
      Predicate<Summary> belongs) {
    super(engine, shards.size(), true);
    this.scope = scope;
    this.index = engine.conversations();
    this.shards = shards;
    this.belongs = belongs;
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
    return index.list(shards.get(shard), after, limit, timeout);
  }

  @Override
  protected List<Conversation> resolve(List<ListedConversation> hits, Deadline deadline) {
    return hits.stream()
        .filter(hit -> belongs.test(hit.summary()))
        .map(hit -> Summaries.view(hit.key(), hit.summary()))
        .toList();
  }
}
