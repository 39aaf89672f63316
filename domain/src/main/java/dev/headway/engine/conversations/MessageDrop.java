package dev.headway.engine.conversations;

import dev.headway.conversations.AttributeChange;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.content.Unprepared;
import dev.headway.engine.content.Uploads;
import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.port.DroppedMessages;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One drop of the messages after a number, as a write of their conversation. */
final class MessageDrop<M> {
  /**
   * A head names so many ranges. An older one is known only from the message above it, so its items
   * are deleted once more first.
   */
  private static final int KEPT_RANGES = 8;

  /** It names up to this many while a message's item may still be on its way. */
  private static final int MAX_RANGES = 64;

  /** DynamoDB refuses a request that was signed more than 15 minutes ago. */
  private static final Duration LATEST_WRITE = Duration.ofMinutes(20);

  /**
   * What the caller has read and done before the commit.
   *
   * @param head the one that it read
   * @param last the last message that stays
   * @param preview that message's
   * @param emptied older ranges whose items it has deleted
   */
  private record Prepared(
      Head head, Optional<StoredMessage> last, String preview, List<Head.Range> emptied) {}

  /**
   * What is to be deleted afterwards: the newest range, and the parts of messages that may have no
   * item.
   */
  private record Dropped(DroppedMessages numbers, List<StoredMessage> carried) {}

  private final MessageContent<M> content;
  private final Owner owner;
  private final RecordKey key;
  private final long number;
  private final MessageItems items;
  private @Nullable Prepared prepared;

  MessageDrop(MessageContent<M> content, RecordKey key, long number) {
    if (number < 0) {
      throw new InvalidInputException(
          key + ": messages are dropped after 0 or a higher number, not " + number, null);
    }
    this.content = content;
    this.owner = content.owner();
    this.key = key;
    this.number = number;
    this.items = new MessageItems(owner.engine(), key);
  }

  void run(WriteOptions options, List<AttributeChange> changes) {
    Uploads none = new Uploads(owner.engine());
    Write<Dropped> write =
        owner.write(
            key,
            "drop " + number,
            options,
            none,
            drafts -> decide(drafts.get(0), changes),
            this::replay);
    prepare(write.deadline());
    Dropped dropped = none.run(write);
    dropped
        .numbers
        .around(dropped.numbers.highest())
        .ifPresent(
            range ->
                owner
                    .engine()
                    .lateDeletions()
                    .nowAndLater(
                        key,
                        () -> {
                          items.deleteParts(dropped.carried);
                          items.delete(range);
                        }));
  }

  private void prepare(Deadline deadline) {
    Head head = owner.head(key, deadline);
    Summary summary = new Summary(head.state());
    MessageSequence messages = owner.messages(key).from(head);
    boolean drops = summary.messages() > number;
    Optional<StoredMessage> last =
        drops
            ? Pager.all(
                    (@Nullable Span rest) ->
                        messages.read(rest == null ? new Span(1, number, true) : rest, 1, deadline))
                .findFirst()
            : Optional.empty();
    messages.remember();
    List<Head.Range> below =
        summary.dropped().ranges().stream()
            .filter(range -> drops && range.last() < last.map(StoredMessage::number).orElse(0L))
            .toList();
    boolean settled =
        owner
            .engine()
            .timing()
            .hasExpired(summary.dropped().droppedAt() + LATEST_WRITE.toSeconds());
    int surplus = below.size() + 1 - (settled ? KEPT_RANGES : MAX_RANGES);
    List<Head.Range> oldest = below.subList(0, Math.max(0, Math.min(surplus, KEPT_RANGES)));
    oldest.forEach(items::delete);
    prepared =
        new Prepared(
            head, last, last.map(message -> preview(message, deadline)).orElse(""), oldest);
  }

  /** A message that this deployment cannot read does not stand in the way. */
  private String preview(StoredMessage message, Deadline deadline) {
    try {
      return content
          .whole(message, deadline)
          .filter(whole -> whole.content() != null)
          .map(
              whole ->
                  content
                      .previews()
                      .of(key, new CheckedCodec.Encoded<>(content.decode(whole), whole.data())))
          .orElse("");
    } catch (UnreadableStateException e) {
      return "";
    }
  }

  private Verdict<Dropped> decide(Draft draft, List<AttributeChange> changes) {
    Summary before = owner.visible(draft);
    if (before.messages() <= number) {
      Summary after = Summaries.changed(key, before, changes);
      return Verdict.of(
          after.equals(before) ? new Effect.Keep() : owner.step(key, after),
          () -> new Dropped(before.dropped(), List.of()));
    }
    Prepared read = prepared;
    if (read == null || !stillHolds(read, draft, before)) {
      throw new Unprepared(this::prepare);
    }
    StoredMessage.Link last =
        read.last.map(StoredMessage::link).orElse(new StoredMessage.Link(0, 0));
    DroppedMessages numbers =
        new DroppedMessages(
            Stream.concat(
                    before.dropped().ranges().stream()
                        .filter(
                            range -> range.last() < last.number() && !read.emptied.contains(range)),
                    Stream.of(new Head.Range(last.number() + 1, before.highestNumber())))
                .toList(),
            owner.engine().timing().now().getEpochSecond());
    Summary shorter = Summaries.withLast(before, last).with(Summary.DROPPED, numbers.toValue());
    Summary next =
        read.last
            .map(message -> Previews.show(shorter, message, read.preview))
            .orElseGet(() -> shorter.with(Summary.PREVIEW, null));
    List<StoredMessage> carried =
        Stream.concat(
                draft.base().carriedMessages().stream(),
                ConversationCommit.of(draft).entries().stream())
            .filter(message -> message.number() > last.number())
            .toList();
    return Verdict.of(
        owner.step(key, Summaries.changed(key, next, changes)).as(ConversationStep.Kind.DROP),
        () -> new Dropped(numbers, carried));
  }

  /**
   * Returns whether no message that stays has been posted, changed or dropped since it was read.
   */
  private boolean stillHolds(Prepared read, Draft draft, Summary summary) {
    return new Summary(read.head.state()).messages() > number
        && ChangeLog.of(summary, draft.latest())
            .after(read.head.latest())
            .filter(later -> later.stream().allMatch(change -> change.number() > number))
            .isPresent();
  }

  private Dropped replay(Marker marker, Deadline deadline) {
    if (marker.operation().isEmpty()) {
      throw RequestId.usedOtherwise(key, marker.requestId());
    }
    return new Dropped(new Summary(owner.head(key, deadline).state()).dropped(), List.of());
  }
}
