package dev.headway.engine.conversations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.Posted;
import dev.headway.engine.Engine;
import dev.headway.engine.content.Uploads;
import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Functions;
import dev.headway.engine.write.Write;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.StreamEndedException;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.records.WriteOptions;
import dev.headway.scheduling.Scheduler;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * {@link MessageStream} on a message's item. Checkpoints replace that item without a commit, each
 * under a higher count than the last, so they may overtake each other (rule 16). No lock is held
 * during a request or users' code.
 */
final class CheckpointedStream<M> implements MessageStream<M> {
  private static final long INTERVAL_NANOS = Duration.ofMillis(300).toNanos();

  /**
   * A checkpoint is billed by the whole message, so those of a long one are spaced out to 100 write
   * units a second.
   */
  private static final long NANOS_PER_WRITE_UNIT = Duration.ofMillis(10).toNanos();

  private record Checkpoint(long count, String text, int length) {}

  private final MessageContent<M> content;
  private final Engine engine;
  private final RecordKey key;
  private final Function<String, M> message;
  private final WriteOptions options;
  private final PostedItem<M> start;

  private final StringBuilder text = new StringBuilder();
  private long bytes;
  private long count;

  /** The length of the text that is known to be stored. */
  private int stored;

  private long dueAt;
  private boolean scheduled;

  /** Why no more can be written; null while it can. */
  private @Nullable String ended;

  private CheckpointedStream(
      MessageContent<M> content,
      RecordKey key,
      Function<String, M> message,
      WriteOptions options,
      PostedItem<M> start) {
    this.content = content;
    this.engine = content.owner().engine();
    this.key = key;
    this.message = message;
    this.options =
        options
            .getTimeout()
            .map(WriteOptions.defaults()::withTimeout)
            .orElse(WriteOptions.defaults());
    this.start = start;
    this.count = start.stored().map(StoredMessage::checkpoint).orElse(0L);
    this.ended = endOf(start.stored(), true).orElse(null);
    this.dueAt = engine.timing().scheduler().nanoTime() + INTERVAL_NANOS;
  }

  /**
   * Returns the stream of a message that has just been posted. If a repeated request id has found
   * it unfinished, a new revision takes it from the earlier stream. Of the options, only the
   * timeout counts.
   */
  static <M> MessageStream<M> of(
      MessageContent<M> content,
      RecordKey key,
      Function<String, M> message,
      WriteOptions options,
      PostedItem<M> posted) {
    CheckpointedStream<M> found = new CheckpointedStream<>(content, key, message, options, posted);
    if (!posted.posted().replay() || posted.posted().finished()) {
      return found;
    }
    PostedItem<M> taken =
        found.replace(
            Functions.apply(key, message, ""),
            false,
            stored -> found.check(Optional.of(stored), false),
            List.of());
    StoredMessage item = taken.stored().orElseThrow();
    return new CheckpointedStream<>(
        content,
        key,
        message,
        options,
        new PostedItem<>(
            MessageContent.view(item, taken.posted().message().orElseThrow(), true),
            taken.stored()));
  }

  @Override
  public Posted<M> started() {
    return start.posted();
  }

  @Override
  public void append(String token) {
    engine.writes().checkOpen(key);
    take(token, token.getBytes(UTF_8).length);
    scheduleCheckpoint();
  }

  @Override
  public void flush() {
    checkOpen();
    Timing.repeatable(key, "", this::checkpoint);
  }

  @Override
  public Posted<M> finish(AttributeChange... changes) {
    return finish(whole -> Functions.apply(key, message, whole), List.of(changes));
  }

  @Override
  public Posted<M> finishWith(M last, AttributeChange... changes) {
    return finish(whole -> last, List.of(changes));
  }

  @Override
  public void close() {
    if (endUnfinished()) {
      try {
        lastCheckpoint();
      } catch (HeadwayException e) {
        engine.timing().events().retried(e);
      }
    }
  }

  private Posted<M> finish(Function<String, M> last, List<AttributeChange> changes) {
    String whole = endAs("it is finished");
    try {
      return replace(last.apply(whole), true, found -> check(Optional.of(found), true), changes)
          .posted();
    } catch (StreamEndedException e) {
      throw e;
    } catch (HeadwayException e) {
      reopen();
      throw e;
    }
  }

  private PostedItem<M> replace(
      M next, boolean finishes, Consumer<StoredMessage> check, List<AttributeChange> changes) {
    try {
      return new MessageEdit<>(content, key, start.posted().number())
          .replace(next, finishes, check, options, changes);
    } catch (NotFoundException e) {
      throw end("it or its conversation is gone", e);
    }
  }

  /** What no item holds takes a commit. */
  private void lastCheckpoint() {
    String whole = wholeCharacters();
    if (Uploads.isLarge(encode(whole))) {
      var unused =
          replace(
              Functions.apply(key, message, whole),
              false,
              found -> check(Optional.of(found), true),
              List.of());
    } else {
      var unused = checkpoint();
    }
  }

  private void scheduleCheckpoint() {
    Scheduler scheduler = engine.timing().scheduler();
    takeDueTime()
        .ifPresent(
            at ->
                scheduler.schedule(
                    () -> scheduler.executeLast(this::checkpointInBackground),
                    Math.max(0, at - scheduler.nanoTime())));
  }

  /** After a failure, the next token starts another. */
  private void checkpointInBackground() {
    boolean written = false;
    try {
      written = isBehind() && checkpoint();
    } catch (HeadwayException e) {
      engine.timing().events().retried(e);
    } finally {
      unschedule();
    }
    if (written) {
      scheduleCheckpoint();
    }
  }

  private boolean checkpoint() {
    Deadline deadline = Write.deadline(options, engine.timing());
    while (true) {
      Checkpoint next = next();
      StoredMessage item = start.stored().orElseThrow().atCheckpoint(next.count, encode(next.text));
      if (Uploads.isLarge(item.data())) {
        throw new InvalidInputException(
            key
                + ": a checkpoint has at most "
                + Sizes.MAX_STATE_BYTES
                + " bytes; finishing or closing stores the whole message",
            null);
      }
      if (engine.request(
          key, deadline, timeout -> engine.conversations().checkpoint(item, timeout))) {
        noteStored(next.length);
        return true;
      }
      StoredMessage found = check(read(deadline), true);
      if (found.checkpoint() < next.count) {
        // Only the head has it so far.
        HistoryWriter history = engine.history();
        CompletableFuture<Void> written =
            history.await(List.of(history.checkAndWrite(List.of(found))));
        engine.timing().await(key, written, deadline.remaining());
        written.cancel(false);
      }
    }
  }

  private Attributes encode(String whole) {
    AtomicReference<Attributes> encoded = new AtomicReference<>();
    engine
        .timing()
        .scheduler()
        .runUsersCode(
            () ->
                encoded.set(
                    content
                        .codec()
                        .encode(key, Functions.apply(key, message, whole), null)
                        .attributes()));
    return requireNonNull(encoded.get());
  }

  private Optional<StoredMessage> read(Deadline deadline) {
    try {
      return content.owner().messages(key).one(start.posted().number(), deadline);
    } catch (NotFoundException e) {
      throw end("its conversation is gone", e);
    }
  }

  /**
   * Returns the message, or ends the stream if that is no longer unfinished, or must be at this
   * stream's revision and is not.
   */
  private StoredMessage check(Optional<StoredMessage> found, boolean sameRevision) {
    Optional<String> reason = endOf(found, sameRevision);
    if (reason.isPresent()) {
      throw end(reason.get(), null);
    }
    return found.orElseThrow();
  }

  private Optional<String> endOf(Optional<StoredMessage> found, boolean sameRevision) {
    if (found.isEmpty()
        || !found.get().commitId().equals(start.stored().orElseThrow().commitId())) {
      return Optional.of("it was dropped, or has expired");
    }
    if (found.get().isFinished()) {
      return Optional.of(found.get().content() == null ? "it is erased" : "it is finished");
    }
    return Optional.of("a repeat of its request id has taken it over")
        .filter(
            any ->
                sameRevision && found.get().revision() != start.stored().orElseThrow().revision());
  }

  private synchronized void take(String token, long size) {
    checkOpen();
    if (bytes + size > Sizes.MAX_CONTENT_BYTES) {
      throw new InvalidInputException(
          key
              + ": the text would have "
              + (bytes + size)
              + " bytes; the limit is "
              + Sizes.MAX_CONTENT_BYTES
              + ", so finish the message",
          null);
    }
    bytes += size;
    text.append(token);
  }

  /** Returns when to write a checkpoint, if one is needed and none is planned. */
  private synchronized OptionalLong takeDueTime() {
    boolean due = !scheduled && isBehind();
    scheduled |= due;
    return due ? OptionalLong.of(dueAt) : OptionalLong.empty();
  }

  private synchronized void unschedule() {
    scheduled = false;
  }

  private synchronized boolean isBehind() {
    return ended == null && stored < text.length();
  }

  private synchronized Checkpoint next() {
    dueAt =
        engine.timing().scheduler().nanoTime()
            + Math.max(INTERVAL_NANOS, Sizes.writeUnits(bytes) * NANOS_PER_WRITE_UNIT);
    return new Checkpoint(++count, wholeCharacters(), text.length());
  }

  /** A token may end in the middle of a character. */
  private synchronized String wholeCharacters() {
    int length = text.length();
    return text.substring(
        0, length > 0 && Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
  }

  private synchronized void noteStored(int length) {
    stored = Math.max(stored, length);
  }

  private synchronized void checkOpen() {
    if (ended != null) {
      throw end(ended, null);
    }
  }

  /** Takes no more text, and returns what there is. */
  private synchronized String endAs(String reason) {
    checkOpen();
    ended = reason;
    return wholeCharacters();
  }

  /** Takes no more text, and returns whether some is still to be stored. */
  private synchronized boolean endUnfinished() {
    boolean behind = isBehind();
    ended = ended == null ? "its stream is closed" : ended;
    return behind;
  }

  private synchronized void reopen() {
    ended = null;
  }

  private synchronized StreamEndedException end(String reason, @Nullable Throwable cause) {
    ended = reason;
    return new StreamEndedException(
        key
            + ": message "
            + start.posted().number()
            + " takes no more text, because "
            + reason
            + "; stop generating it",
        cause);
  }
}
