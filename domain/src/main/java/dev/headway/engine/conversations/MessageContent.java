package dev.headway.engine.conversations;

import dev.headway.conversations.Posted;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.paging.Loader;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.BriefWait;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.DamagedDataException;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One owner's messages as users see them: decoded, and with large content read from its parts. */
record MessageContent<M>(Owner owner, CheckedCodec<M> codec, Previews<M> previews)
    implements Loader<StoredMessage, Posted<M>> {
  static <M> Posted<M> view(StoredMessage stored, @Nullable M value, boolean replay) {
    return new Posted<>(
        stored.number(),
        stored.time(),
        stored.revision(),
        Optional.ofNullable(value),
        stored.isFinished(),
        replay);
  }

  @Override
  public long largeBytes(StoredMessage stored) {
    return Manifest.largeBytes(stored);
  }

  @Override
  public Optional<Posted<M>> load(StoredMessage stored, Deadline deadline) {
    return load(stored, false, deadline);
  }

  /**
   * Returns those of a request's messages that are still shown. A transaction's marker can be
   * visible before its head.
   */
  Map<Long, StoredMessage> answeredBy(Marker marker, Span span, Deadline deadline) {
    RecordKey key = marker.key();
    Head head =
        new BriefWait(owner.engine().timing(), deadline)
            .find(
                key,
                () ->
                    Optional.of(owner.head(key, deadline))
                        .filter(read -> new Summary(read.state()).highestNumber() >= span.high()))
            .orElseThrow(
                () ->
                    new DamagedDataException(
                        key
                            + ": a request's message "
                            + span.high()
                            + " is beyond the head, as when that is restored from a backup without the conversation's other items",
                        null));
    MessageSequence messages = owner.messages(key).from(head);
    return messages
        .all(span, () -> deadline)
        .collect(Collectors.toMap(StoredMessage::number, message -> message));
  }

  /** Returns a message that a repeated request id has written, as it is now. */
  Posted<M> replayed(long number, Optional<StoredMessage> stored, Deadline deadline) {
    return stored
        .flatMap(found -> load(found, true, deadline))
        .orElseGet(() -> new Posted<>(number, Instant.EPOCH, 0, Optional.empty(), true, true));
  }

  /** See {@link MessageSequence#whole}. */
  Optional<StoredMessage> whole(StoredMessage stored, Deadline deadline) {
    return owner.messages(stored.key()).whole(stored, deadline);
  }

  /** Returns the value of a message that holds its content. */
  M decode(StoredMessage whole) {
    return decode(codec, whole);
  }

  /** Returns a message that holds its content as users see it. */
  static <M> Posted<M> view(CheckedCodec<M> codec, StoredMessage whole, boolean replay) {
    return view(whole, whole.content() == null ? null : decode(codec, whole), replay);
  }

  private static <M> M decode(CheckedCodec<M> codec, StoredMessage whole) {
    return codec.decode(whole.key() + " message " + whole.number(), whole.data());
  }

  private Optional<Posted<M>> load(StoredMessage stored, boolean replay, Deadline deadline) {
    return whole(stored, deadline).map(message -> view(codec, message, replay));
  }
}
