package dev.headway.engine.conversations;

import static java.util.Objects.requireNonNull;

import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.Posted;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.content.Parts;
import dev.headway.engine.content.Unprepared;
import dev.headway.engine.content.Uploads;
import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Functions;
import dev.headway.engine.write.Verdict;
import dev.headway.errors.NotFoundException;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.port.Upload;
import dev.headway.records.WriteOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One edit, erase or finish of a message, as a write of its conversation. */
final class MessageEdit<M> {
  /**
   * What an edit came to.
   *
   * @param replaced the item that it met; empty for a repeated request id
   */
  private record Edited<M>(PostedItem<M> result, Optional<StoredMessage> replaced) {}

  private final MessageContent<M> content;
  private final Owner owner;
  private final RecordKey key;
  private final long number;
  private final Uploads uploads;
  private Duration readTimeout = Duration.ofMillis(250);

  MessageEdit(MessageContent<M> content, RecordKey key, long number) {
    this.content = content;
    this.owner = content.owner();
    this.key = key;
    this.number = number;
    this.uploads = new Uploads(owner.engine());
  }

  Posted<M> edit(UnaryOperator<M> function, WriteOptions options) {
    requireNonNull(function, "function");
    Edited<M> edited =
        revise(
            options,
            List.of(),
            true,
            stored -> {
              if (stored.content() == null) {
                throw new NotFoundException(key + ": message " + number + " is erased", null);
              }
              CheckedCodec.Opened<M> before =
                  content.codec().open(key, uploads.open(key, stored.content()));
              return Optional.of(
                  content
                      .codec()
                      .encode(key, Functions.<M, M>apply(key, function, before.value()), before));
            });
    new Parts(owner.engine()).discard(uploadOf(edited));
    return edited.result.posted();
  }

  /**
   * Replaces a message that is being streamed. {@code check} throws unless its stream may still do
   * so.
   */
  PostedItem<M> replace(
      M message,
      boolean finishes,
      Consumer<StoredMessage> check,
      WriteOptions options,
      List<AttributeChange> changes) {
    CheckedCodec.Encoded<M> encoded = content.codec().encode(key, message, null);
    Edited<M> edited =
        revise(
            options,
            changes,
            finishes,
            stored -> {
              check.accept(stored);
              return Optional.of(encoded);
            });
    new Parts(owner.engine()).discard(uploadOf(edited));
    return edited.result;
  }

  void erase() {
    Edited<M> erased = revise(WriteOptions.defaults(), List.of(), true, stored -> Optional.empty());
    Timing.finish(
        key,
        "",
        () -> {
          new Parts(owner.engine()).delete(uploadOf(erased));
          if (erased.replaced.filter(stored -> stored.content() == null).isPresent()) {
            // The first erase may have been cut short, and nothing names its parts any more.
            var unused = new UploadSweep(owner.engine(), key, key::equals).remove();
          }
        });
  }

  private static List<Upload> uploadOf(Edited<?> edited) {
    return edited.replaced.flatMap(Manifest::of).map(Manifest::upload).stream().toList();
  }

  private Edited<M> revise(
      WriteOptions options,
      List<AttributeChange> changes,
      boolean finishes,
      Function<StoredMessage, Optional<CheckedCodec.Encoded<M>>> body) {
    Change<Edited<M>> change =
        drafts -> {
          Summary summary = owner.visible(drafts.get(0));
          StoredMessage stored = current(drafts.get(0), summary);
          CheckedCodec.Encoded<M> next = body.apply(stored).orElse(null);
          if (next == null) {
            return revised(summary, stored, stored.revised(null), null);
          }
          Uploads.Placed placed =
              uploads.place(
                  new Uploads.Slot(key, 0, stored.data()),
                  next.attributes(),
                  stored.expiresAt(),
                  summary);
          CheckedCodec.Encoded<M> kept =
              placed.content().equals(next.attributes())
                  ? next
                  : new CheckedCodec.Encoded<>(
                      content.codec().decode(key, placed.content()), placed.content());
          return revised(
              uploads.notedIn(Summaries.changed(key, summary, changes)),
              stored,
              finishes ? stored.revised(placed.stored()) : stored.reopened(placed.stored()),
              kept);
        };
    return uploads.run(owner.write(key, "edit " + number, options, uploads, change, this::replay));
  }

  private Verdict<Edited<M>> revised(
      Summary summary,
      StoredMessage stored,
      StoredMessage next,
      CheckedCodec.@Nullable Encoded<M> message) {

    String preview = message == null ? "" : content.previews().of(key, message);
    return Verdict.of(
        owner
            .step(key, content.previews().revised(summary, stored, next, preview))
            .writing(List.of(next)),
        () ->
            new Edited<>(
                new PostedItem<>(
                    MessageContent.view(next, message == null ? null : message.value(), false),
                    Optional.of(next)),
                Optional.of(stored)));
  }

  /**
   * The message is read after the head, so the commit's condition on that covers it too. That read
   * has one attempt, since the queue waits for it. If it fails, the caller waits outside the queue
   * until the message can be read (rule 9).
   */
  private StoredMessage current(Draft draft, Summary summary) {
    if (number < 1 || number > summary.messages() || summary.dropped().contains(number)) {
      throw noMessage();
    }
    StoredMessage stored =
        ConversationCommit.of(draft)
            .message(number)
            .or(() -> tryOnce(draft.base()))
            .orElseThrow(
                () ->
                    new Unprepared(
                        deadline -> {
                          readTimeout = readTimeout.multipliedBy(2);
                          var unused =
                              owner
                                  .messages(key)
                                  .one(number, deadline)
                                  .orElseThrow(this::noMessage);
                        }));
    if (owner.engine().timing().hasExpired(stored.expiresAt())) {
      throw noMessage();
    }
    return stored;
  }

  private Optional<StoredMessage> tryOnce(Head head) {
    try {
      return owner.messages(key).from(head).tryOnce(number, readTimeout);
    } catch (StoreUnavailableException e) {
      owner.engine().timing().events().retried(e);
      return Optional.empty();
    }
  }

  /**
   * A marker of format 1 does not name its kind of call, so it must name this message, and that
   * must have been edited.
   */
  private Edited<M> replay(Marker marker, Deadline deadline) {
    if (marker.answer() != Marker.Answer.APPLIED || marker.version() != number) {
      throw RequestId.usedOtherwise(key, marker.requestId());
    }
    Optional<StoredMessage> stored =
        Optional.ofNullable(
            content.answeredBy(marker, new Span(number, number, false), deadline).get(number));
    if (stored.filter(message -> message.revision() == 1).isPresent()) {
      throw RequestId.usedOtherwise(key, marker.requestId());
    }
    return new Edited<>(
        new PostedItem<>(content.replayed(number, stored, deadline), stored), Optional.empty());
  }

  private NotFoundException noMessage() {
    return new NotFoundException(key + ": there is no message " + number, null);
  }
}
