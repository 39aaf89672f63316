package dev.headway.engine.conversations;

import dev.headway.conversations.MessageChanges;
import dev.headway.conversations.Messages;
import dev.headway.conversations.Posted;
import dev.headway.engine.paging.PageLimit;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.state.Attributes;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A conversation's messages as a list. */
final class StoredMessages<M> extends Pager<Posted<M>> implements Messages<M> {
  private final MessageContent<M> content;
  private final RecordKey key;
  private final Function<Deadline, Head> heads;
  private final Span span;

  /**
   * Creates the list. {@code heads} gives the head that a page starts from, behind the owner's
   * check.
   */
  StoredMessages(
      MessageContent<M> content, RecordKey key, Function<Deadline, Head> heads, Span span) {
    super(content.owner().engine().timing());
    this.content = content;
    this.key = key;
    this.heads = heads;
    this.span = span;
  }

  @Override
  public Messages<M> oldestFirst() {
    return of(span.descending(false));
  }

  @Override
  public Messages<M> newestFirst() {
    return of(span.descending(true));
  }

  @Override
  public Messages<M> after(long number) {
    return of(span.within(Math.min(number, Long.MAX_VALUE - 1) + 1, Long.MAX_VALUE));
  }

  @Override
  public Messages<M> before(long number) {
    return of(span.within(1, Math.max(number, 1) - 1));
  }

  @Override
  public MessageChanges<M> poll(@Nullable String cursor) {
    String scope = key + " changes (" + span.descending(false) + ")";
    Attributes position = cursor == null || cursor.isEmpty() ? null : open(scope, cursor);
    Deadline deadline = content.owner().engine().timing().deadline();
    MessagePoll<M> poll =
        new MessagePoll<>(content, key, content.owner().head(key, deadline), span, deadline);
    return resuming(scope, position, () -> poll.run(scope, position));
  }

  @Override
  protected String scope() {
    return key + " messages (" + span + ")";
  }

  @Override
  protected Slice<Posted<M>, Attributes> read(
      @Nullable Attributes position, PageLimit limit, Deadline deadline) {
    MessageSequence messages = content.owner().messages(key).from(heads.apply(deadline));
    Slice<Posted<M>, Span> slice = messages.read(span.at(position), limit, content, deadline);
    messages.remember();
    return slice.map(posted -> posted, Span::toPosition);
  }

  private Messages<M> of(Span other) {
    return new StoredMessages<>(content, key, heads, other);
  }
}
