package dev.headway.conversations;

import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StreamEndedException;

/**
 * A message that is being generated. It takes every token, and writes a checkpoint about three
 * times a second, which other readers see as an unfinished message. Thread-safe.
 *
 * <p>The preview stays as it is until the message is finished.
 *
 * <p>Each method that writes throws {@link StreamEndedException} once the stream is known to have
 * ended. That is known at once for its own {@link #finish} and {@link #close}, and from the next
 * checkpoint on for what others have done to the message.
 *
 * @param <M> the message's type
 */
public interface MessageStream<M> extends AutoCloseable {
  /** Returns the message as it was when the stream began. */
  Posted<M> started();

  /** Adds text, and never waits for the store. A checkpoint that fails is tried again. */
  void append(String token);

  /**
   * Writes a checkpoint of all the text so far, and returns when other readers can see it.
   *
   * @throws InvalidInputException if the message has grown beyond 400,000 bytes, where checkpoints
   *     end
   */
  void flush();

  /**
   * Stores the message with all its text as finished, exactly once. The preview follows, and the
   * {@code changes} are in the same commit.
   */
  Posted<M> finish(AttributeChange... changes);

  /**
   * Like {@link #finish}, with this message in place of what was streamed: one that has its token
   * counts, say.
   */
  Posted<M> finishWith(M message, AttributeChange... changes);

  /**
   * Ends the stream. Unless it is finished, it writes a last checkpoint if it can, and the message
   * stays unfinished.
   */
  @Override
  void close();
}
