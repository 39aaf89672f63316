package dev.headway.conversations;

import dev.headway.checks.Finding;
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
import dev.headway.state.FormerNames;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * One owner's conversations. Thread-safe. Writes have the guarantees of {@link Records}. Every
 * method throws {@link NotFoundException} for a conversation that is missing, deleted, idle beyond
 * its retention or another owner's, unless it says otherwise.
 *
 * <p>Whatever changes a message, writes an artifact or posts more than a KB or so can be a
 * transaction, and then throws {@link StoreRejectedException} on a server that has none.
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
   * Like {@link #start(String, String, AttributeChange...)}, for an import: its last activity is
   * that time.
   *
   * @throws InvalidInputException if the time is further ahead than the options' skew, or beyond
   *     their retention
   */
  Conversation startAt(String id, String title, Instant lastActivity, AttributeChange... changes);

  /** Returns whether anyone has, or ever had, a conversation with that id. */
  boolean isTaken(String id);

  /**
   * Returns a conversation by a strongly consistent read; empty if this owner has none with that
   * id.
   */
  Optional<Conversation> get(String id);

  /** Like {@link #get}, with the messages, for one request less than both take apart. */
  Optional<Snapshot<M>> snapshot(String id);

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

  /**
   * {@linkplain #erase Erases} all of this owner's conversations: active, archived, idle and
   * deleted. It takes no scan, and returns when the owner's lists are empty. After an error or a
   * crash, run it again: it goes on with what is left.
   *
   * @return how many this call has erased
   */
  long eraseAll();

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
   * is to records. A message of over 400,000 bytes is uploaded before this returns.
   */
  CompletableFuture<Posted<M>> postAsync(
      String id, M message, WriteOptions options, AttributeChange... changes);

  /** Posts several messages with the default options. */
  default List<Posted<M>> postAll(String id, NewMessages<M> messages, AttributeChange... changes) {
    return postAll(id, messages, WriteOptions.defaults(), changes);
  }

  /**
   * Like {@link #post(String, Object, WriteOptions, AttributeChange...)}, for several messages in
   * one commit.
   *
   * @throws LastMessageMismatchException if they expect another last message
   * @throws InvalidInputException if a time is further ahead than the options' skew, or beyond
   *     their retention
   */
  List<Posted<M>> postAll(
      String id, NewMessages<M> messages, WriteOptions options, AttributeChange... changes);

  /** Streams with the default options. */
  default MessageStream<M> stream(String id, Function<String, M> message) {
    return stream(id, message, WriteOptions.defaults());
  }

  /**
   * Posts an unfinished message, and returns the handle that fills it.
   *
   * @param message makes the message from the text so far, which is empty at first. It runs on any
   *     thread
   * @param options a request id, and the timeout of each call. A repeat of the id takes an
   *     unfinished message from its earlier stream, and starts its text again
   */
  MessageStream<M> stream(String id, Function<String, M> message, WriteOptions options);

  /** Edits with the default options. */
  default Posted<M> edit(String id, long number, UnaryOperator<M> function) {
    return edit(id, number, function, WriteOptions.defaults());
  }

  /**
   * Replaces a message with what {@code function} makes of it, exactly once. The preview follows,
   * but this is no activity. An unfinished message is finished by it.
   *
   * @throws NotFoundException also if there is no such message, or it is erased
   */
  Posted<M> edit(String id, long number, UnaryOperator<M> function, WriteOptions options);

  /** Removes a message's content, from the preview in the lists too. Its number stays. */
  void eraseMessage(String id, long number);

  /** Drops messages with the default options. */
  default void dropAfter(String id, long number) {
    dropAfter(id, number, WriteOptions.defaults());
  }

  /**
   * Removes the messages above that number, as before a reply is generated again. Their numbers are
   * not used again. The preview goes back to the last message that stays, and this is no activity.
   */
  void dropAfter(String id, long number, WriteOptions options, AttributeChange... changes);

  /**
   * Removes all messages, as {@link #dropAfter} does. The conversation goes on, with its title,
   * attributes and artifacts.
   */
  default void clear(String id, AttributeChange... changes) {
    dropAfter(id, 0, WriteOptions.defaults(), changes);
  }

  /**
   * Returns one message; empty if the conversation has not reached that number, or it is dropped or
   * has expired.
   */
  Optional<Posted<M>> message(String id, long number);

  /** Returns a conversation's messages. */
  Messages<M> messages(String id);

  /**
   * Returns a conversation's artifacts of one type, a Java record. The class's simple name is
   * stored with each, so a rename needs {@link FormerNames}.
   */
  <D> Artifacts<D> artifacts(String id, Class<D> documentType);

  /**
   * Returns a conversation's artifacts of one type, which is stored under that name and by {@code
   * codec}.
   */
  <D> Artifacts<D> artifacts(String id, String typeName, Codec<D> codec);

  /**
   * Returns a conversation's artifacts, whose documents {@code codec} stores. It names no type, and
   * lists the documents whose fields fit.
   */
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

  /**
   * Checks one conversation, deleted and idle ones too, and puts right what it can. It writes the
   * items of what the head carries, and removes what a crash has left of uploads, drops and erases.
   * It removes what retention hides and TTL cannot delete: an expired preview or current artifact,
   * or the whole conversation if that is still idle.
   */
  List<Finding> mend(String id);
}
