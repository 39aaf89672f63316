package dev.headway.engine.conversations;

import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.LastMessageMismatchException;
import dev.headway.conversations.NewMessages;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.content.Unprepared;
import dev.headway.engine.content.Uploads;
import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.paging.Span;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** One post of one or more messages, as a write of their conversation. */
final class MessagePost<M> {
  private static final String LAST = "last";

  private final MessageContent<M> content;
  private final Owner owner;
  private final RecordKey key;
  private final NewMessages<M> messages;
  private final List<CheckedCodec.Encoded<M>> encoded;
  private final List<AttributeChange> changes;
  private final Uploads uploads;
  private final boolean streamed;

  /**
   * Encodes the messages, and refuses what cannot be stored. A {@code streamed} one is posted as
   * unfinished.
   */
  MessagePost(
      MessageContent<M> content,
      RecordKey key,
      NewMessages<M> messages,
      List<AttributeChange> changes,
      Uploads uploads,
      boolean streamed) {
    this.content = content;
    this.owner = content.owner();
    this.key = key;
    this.messages = messages;
    this.encoded =
        messages.messages().stream()
            .map(message -> content.codec().encode(key, message, null))
            .toList();
    this.changes = changes;
    this.uploads = uploads;
    this.streamed = streamed;
    long bytes =
        encoded.stream()
            .map(CheckedCodec.Encoded::attributes)
            .filter(each -> !Uploads.isLarge(each))
            .mapToLong(Sizes::item)
            .sum();
    if (bytes > Sizes.MAX_TRANSACTION_BYTES) {
      throw new InvalidInputException(
          key
              + ": the messages have "
              + bytes
              + " bytes together; the limit is "
              + Sizes.MAX_TRANSACTION_BYTES
              + ", so post fewer at once",
          null);
    }
  }

  Write<List<PostedItem<M>>> write(WriteOptions options) {
    String operation =
        streamed ? "stream" : encoded.size() == 1 ? "post" : "post " + encoded.size();
    return owner
        .write(key, operation, options, uploads, drafts -> decide(drafts.get(0)), this::replay)
        .holding(encoded.get(0).attributes());
  }

  /** Uploads a large first message now, for a caller that will not be there to do it. */
  void upload(Deadline deadline) {
    if (Uploads.isLarge(encoded.get(0).attributes())) {
      Summary summary = new Summary(owner.head(key, deadline).state());
      var unused =
          Unprepared.untilPrepared(
              deadline, () -> place(0, owner.engine().timing().now(), summary));
    }
  }

  private Verdict<List<PostedItem<M>>> decide(Draft draft) {
    Summary before = owner.visible(draft);
    long expected = messages.expectedLast().orElse(before.messages());
    // Nobody can read a last message that has expired, and it is too old to be a rival's.
    if (expected > before.messages()
        || (expected < before.messages()
            && !owner.engine().timing().hasExpired(before.lastMessage().expiresAt()))) {
      return Verdict.of(
          new Effect.Refuse(Attributes.builder(1).put(LAST, before.messages()).build()),
          () -> {
            throw mismatch(before.messages(), "");
          });
    }
    long first = before.highestNumber() + 1;
    Summary next =
        Summaries.changed(
            key, before.with(Summary.MESSAGES, Value.Num.of(first + encoded.size() - 1)), changes);
    Instant now = owner.engine().timing().now();
    Instant activity = Instant.MIN;
    StoredMessage.Link last = before.lastMessage();
    List<PostedItem<M>> added = new ArrayList<>();
    List<StoredMessage> items = new ArrayList<>();
    for (int i = 0; i < encoded.size(); i++) {
      Instant time =
          messages.times().isEmpty()
              ? now
              : owner.checkImported(
                  key, messages.times().get(i), content.previews().options().maxSkew());
      StoredMessage item =
          new StoredMessage(
              key,
              first + i,
              time,
              ConversationStep.commitNumber(draft),
              draft.commitId(),
              last,
              owner.expiry(time),
              1,
              streamed ? 1 : 0,
              place(i, time, before));
      next =
          content
              .previews()
              .posted(
                  Summaries.withExpiry(next, item.expiresAt()),
                  item,
                  content.previews().of(key, encoded.get(i)));
      activity = time.isAfter(activity) ? time : activity;
      last = item.link();
      items.add(item);
      added.add(
          new PostedItem<>(
              MessageContent.view(item, encoded.get(i).value(), false), Optional.of(item)));
    }
    return Verdict.of(
        owner
            .step(key, uploads.notedIn(Summaries.withLast(next, last)))
            .activeAt(activity)
            .writing(items),
        () -> added);
  }

  private Attributes place(int index, Instant time, Summary summary) {
    return uploads
        .place(
            new Uploads.Slot(key, index, index),
            encoded.get(index).attributes(),
            owner.expiry(time),
            summary)
        .stored();
  }

  /**
   * A marker of format 1 does not name its kind of call, so its commit must be the one that posted
   * the message.
   */
  private List<PostedItem<M>> replay(Marker marker, Deadline deadline) {
    if (marker.answer() == Marker.Answer.REFUSED && !marker.operation().isEmpty()) {
      throw mismatch(
          marker.reason().get(LAST) == null ? 0 : marker.reason().number(LAST),
          " (the first answer to this request id; use a new id to try again)");
    }
    if (marker.answer() != Marker.Answer.APPLIED || marker.version() == 0) {
      throw RequestId.usedOtherwise(key, marker.requestId());
    }
    Span span = new Span(marker.version(), marker.version() + encoded.size() - 1, false);
    Map<Long, StoredMessage> found = content.answeredBy(marker, span, deadline);
    if (found.values().stream()
        .anyMatch(message -> !message.commitId().equals(marker.commitId()))) {
      throw RequestId.usedOtherwise(key, marker.requestId());
    }
    return LongStream.rangeClosed(span.low(), span.high())
        .mapToObj(
            number -> {
              Optional<StoredMessage> stored = Optional.ofNullable(found.get(number));
              return new PostedItem<>(content.replayed(number, stored, deadline), stored);
            })
        .toList();
  }

  private LastMessageMismatchException mismatch(long last, String remark) {
    return new LastMessageMismatchException(
        key
            + ": the last message is "
            + last
            + ", not the expected one; read what is new and decide again"
            + remark,
        last);
  }
}
