package dev.headway.engine.conversations;

import static java.util.Objects.requireNonNull;

import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.Posted;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Functions;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.records.Note;
import dev.headway.records.WriteOptions;
import dev.headway.state.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Posts, edits and erases of messages, as writes of their conversation. */
record MessageWrites<M>(Owner owner, CheckedCodec<M> codec, Previews<M> previews) {
  private static final Duration FIRST_READ = Duration.ofMillis(250);

  /** Tells an edit's caller that its message could not be read. */
  private static final class Unread extends RuntimeException {}

  Posted<M> decode(StoredMessage stored) {
    return decode(stored, false);
  }

  Write<Posted<M>> post(
      RecordKey key, M message, WriteOptions options, List<AttributeChange> changes) {
    CheckedCodec.Encoded<M> encoded = codec.encode(key, message, null);
    return write(
            key,
            "post",
            options,
            (marker, replayed) -> replayed.commitId().equals(marker.commitId()),
            drafts -> {
              Draft draft = drafts.get(0);
              Summary summary = Summaries.changed(key, owner.visible(draft), changes);
              Instant now = owner.engine().timing().now();
              StoredMessage posted =
                  new StoredMessage(
                      key,
                      summary.messages() + 1,
                      now,
                      ConversationStep.commitNumber(draft),
                      draft.commitId(),
                      1,
                      encoded.attributes());
              Summary next =
                  previews
                      .posted(summary, posted, previews.of(key, encoded))
                      .with(Summary.MESSAGES, Value.Num.of(posted.number()));
              return Verdict.of(
                  owner.step(key, next, now, posted), () -> view(posted, encoded.value(), false));
            })
        .holding(encoded.attributes());
  }

  Posted<M> edit(RecordKey key, long number, UnaryOperator<M> function, WriteOptions options) {
    requireNonNull(function, "function");
    return revise(
        key,
        number,
        options,
        (summary, stored) -> {
          if (stored.content() == null) {
            throw new NotFoundException(key + ": message " + number + " is erased", null);
          }
          CheckedCodec.Opened<M> before = codec.open(key, stored.content());
          CheckedCodec.Encoded<M> edited =
              codec.encode(key, Functions.<M, M>apply(key, function, before.value()), before);
          return revised(
              summary,
              stored.revised(edited.attributes()),
              previews.of(key, edited),
              edited.value());
        });
  }

  Posted<M> erase(RecordKey key, long number) {
    return revise(
        key,
        number,
        WriteOptions.defaults(),
        (summary, stored) -> revised(summary, stored.revised(null), "", null));
  }

  private Verdict<Posted<M>> revised(
      Summary summary, StoredMessage next, String preview, @Nullable M value) {
    return Verdict.of(
        owner.step(next.key(), previews.revised(summary, next, preview), null, next),
        () -> view(next, value, false));
  }

  /**
   * The message is read after the head, so the commit's condition on that covers it too. That read
   * has one attempt, since the queue waits for it. If it fails, the caller waits outside the queue
   * until the message can be read (rule 9).
   */
  private Posted<M> revise(
      RecordKey key,
      long number,
      WriteOptions options,
      BiFunction<Summary, StoredMessage, Verdict<Posted<M>>> body) {
    Deadline deadline = Write.deadline(options, owner.engine().timing());
    MessageSequence messages = new MessageSequence(owner, key);
    for (Duration timeout = FIRST_READ; ; timeout = timeout.multipliedBy(2)) {
      Duration attempt = timeout;
      Change<Posted<M>> change =
          drafts -> {
            Summary summary = owner.visible(drafts.get(0));
            if (number < 1 || number > summary.messages()) {
              throw new NotFoundException(key + ": there is no message " + number, null);
            }
            return ConversationCommit.of(drafts.get(0))
                .message(number)
                .or(() -> messages.tryOnce(number, attempt))
                .map(stored -> body.apply(summary, stored))
                .orElseGet(
                    () ->
                        new Verdict<>(
                            List.of(),
                            () -> {
                              throw new Unread();
                            }));
          };
      try {
        return owner
            .engine()
            .writes()
            .run(
                write(
                    key,
                    "edit " + number,
                    Write.remaining(options, deadline),
                    (marker, replayed) -> replayed.number() == number && replayed.revision() > 1,
                    change));
      } catch (Unread e) {
        var unused = messages.existing(number, deadline);
      }
    }
  }

  /**
   * A marker of format 1 does not name its kind of call, so its message must be one that {@code
   * fits}.
   */
  private Write<Posted<M>> write(
      RecordKey key,
      String operation,
      WriteOptions options,
      BiPredicate<Marker, StoredMessage> fits,
      Change<Posted<M>> change) {
    if (options.getExpectedVersion().isPresent() || !options.getNote().equals(Note.NONE)) {
      throw new InvalidInputException(
          key
              + ": a message has no expected version, author, reason or change; put them in its type",
          null);
    }
    return owner.write(
        List.of(key),
        operation,
        options,
        change,
        (markers, deadline) ->
            Optional.of(markers.get(0))
                .filter(marker -> marker.version() > 0 && marker.answer() == Marker.Answer.APPLIED)
                .map(marker -> new MessageSequence(owner, key).existing(marker.version(), deadline))
                .filter(message -> fits.test(markers.get(0), message))
                .map(message -> decode(message, true))
                .orElseThrow(() -> RequestId.usedOtherwise(key, markers.get(0).requestId())));
  }

  private Posted<M> decode(StoredMessage stored, boolean replay) {
    return view(
        stored,
        stored.content() == null
            ? null
            : codec.decode(stored.key() + " message " + stored.number(), stored.content()),
        replay);
  }

  private static <M> Posted<M> view(StoredMessage stored, @Nullable M value, boolean replay) {
    return new Posted<>(
        stored.number(), stored.time(), stored.revision(), Optional.ofNullable(value), replay);
  }
}
