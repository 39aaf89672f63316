package dev.headway.conversations;

import dev.headway.codec.Codecs;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.paging.Listing;
import dev.headway.records.AsyncRecords;
import dev.headway.records.Fate;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.state.Codec;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * One owner's conversations. Thread-safe. Writes have the guarantees of {@link Records}. Every
 * method throws {@link NotFoundException} for a conversation that is missing, deleted or another
 * owner's, unless it says otherwise.
 *
 * <p>Whatever writes a message or an artifact is a transaction, and throws {@link
 * StoreRejectedException} on a server that has none.
 *
 * @param <M> the messages' type
 */
public interface Inbox<M> {
  /**
   * Starts a conversation, as its first activity.
   *
   * @param id 1 to 768 bytes
   * @param title at most 1,024 bytes
   * @throws AlreadyExistsException if anyone has, or ever had, a conversation with that id
   */
  Conversation start(String id, String title, AttributeChange... changes);

  /**
   * Returns a conversation by a strongly consistent read; empty if this owner has none with that
   * id.
   */
  Optional<Conversation> get(String id);

  /** Changes the title. That is no activity. */
  void rename(String id, String title);

  /** Moves a conversation to the archive. It stays there through later activity. */
  void archive(String id);

  /** Moves a conversation back to the inbox. */
  void unarchive(String id);

  /** Changes the application's own attributes. That is no activity. */
  void change(String id, AttributeChange... changes);

  /**
   * Deletes a conversation for good. What is in it stays stored until it is {@linkplain #erase
   * erased}.
   */
  void delete(String id);

  /**
   * Deletes a conversation, if it is not yet, and removes its title, preview, attributes, messages
   * and artifacts from the store, with what other code has added to its head. It returns when the
   * lists have caught up. After a crash, run it again.
   */
  void erase(String id);

  /** Notes activity now, in one write. */
  void touch(String id);

  /**
   * Notes activity at that time, unless there is later activity.
   *
   * @throws InvalidInputException if the time is further ahead than the options' skew
   */
  void touch(String id, Instant time);

  /** Posts with the default options. */
  default Posted<M> post(String id, M message, AttributeChange... changes) {
    return post(id, message, WriteOptions.defaults(), changes);
  }

  /**
   * Adds a message. Activity, preview, count and the {@code changes} are in the same commit.
   *
   * @param options a request id and a timeout
   */
  Posted<M> post(String id, M message, WriteOptions options, AttributeChange... changes);

  /**
   * Like {@link #post(String, Object, WriteOptions, AttributeChange...)}, as {@link AsyncRecords}
   * is to records.
   */
  CompletableFuture<Posted<M>> postAsync(
      String id, M message, WriteOptions options, AttributeChange... changes);

  /** Edits with the default options. */
  default Posted<M> edit(String id, long number, UnaryOperator<M> function) {
    return edit(id, number, function, WriteOptions.defaults());
  }

  /**
   * Replaces a message with what {@code function} makes of it, exactly once. The preview follows,
   * but this is no activity.
   *
   * @throws NotFoundException also if there is no such message, or it is erased
   */
  Posted<M> edit(String id, long number, UnaryOperator<M> function, WriteOptions options);

  /** Removes a message's content, from the preview in the lists too. Its number stays. */
  void eraseMessage(String id, long number);

  /** Returns one message; empty if the conversation has not reached that number. */
  Optional<Posted<M>> message(String id, long number);

  /** Returns a conversation's messages. */
  Messages<M> messages(String id);

  /** Returns a conversation's artifacts, whose documents are Java records. */
  default <D> Artifacts<D> artifacts(String id, Class<D> documentType) {
    return artifacts(id, Codecs.of(documentType));
  }

  /** Returns a conversation's artifacts, whose documents {@code codec} stores. */
  <D> Artifacts<D> artifacts(String id, Codec<D> codec);

  /**
   * Returns the inbox, most recently active first. It comes from an index, so it may be a moment
   * behind, but never behind an erase that has returned.
   */
  Listing<Conversation> recent();

  /** Like {@link #recent()}, for the archive. */
  Listing<Conversation> archived();

  /**
   * Like {@link Records#settle(String)}. An applied write gives the number of its message or of its
   * artifact's version; 0 if it has neither. A ticket that names anything but one of this owner's
   * conversations is not found.
   */
  Fate<Long> settle(String ticket);
}
