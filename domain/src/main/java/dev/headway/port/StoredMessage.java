package dev.headway.port;

import dev.headway.state.Attributes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One message of a conversation.
 *
 * @param key its conversation
 * @param number from 1, and never reused
 * @param time when it was posted, in whole milliseconds
 * @param commitNumber the number of the commit that posted it, which no edit changes
 * @param commitId that commit's id
 * @param previous the conversation's last message when it was posted
 * @param expiresAt the epoch second at which its item expires, or 0 for never
 * @param revision 1 when posted, and one more with each edit
 * @param checkpoint 0 if it is finished; otherwise 1 at first, and higher with each checkpoint of
 *     its stream
 * @param content the message; null for the stub of an erased one
 */
public record StoredMessage(
    RecordKey key,
    long number,
    Instant time,
    long commitNumber,
    String commitId,
    Link previous,
    long expiresAt,
    long revision,
    long checkpoint,
    @Nullable Attributes content)
    implements Entry {
  /**
   * Names a message. From it, a reader tells dropped or expired messages from lost ones.
   *
   * @param number 0 if there is none
   * @param expiresAt the epoch second at which it expires, or 0 for never
   */
  public record Link(long number, long expiresAt) {}

  /** Returns the next revision, which has that content and is finished. */
  public StoredMessage revised(@Nullable Attributes next) {
    return new StoredMessage(
        key, number, time, commitNumber, commitId, previous, expiresAt, revision + 1, 0, next);
  }

  /** Returns the next revision, which has that content and is unfinished. */
  public StoredMessage reopened(Attributes next) {
    return revised(next).atCheckpoint(1, next);
  }

  /** Returns the same revision at a later checkpoint. */
  public StoredMessage atCheckpoint(long count, Attributes next) {
    return new StoredMessage(
        key, number, time, commitNumber, commitId, previous, expiresAt, revision, count, next);
  }

  /** Returns the same message with another form of its content. */
  public StoredMessage withContent(Attributes other) {
    return atCheckpoint(checkpoint, other);
  }

  /** Returns whether this is a later checkpoint of that message, which is still unfinished. */
  public boolean continues(StoredMessage stored) {
    return commitId.equals(stored.commitId)
        && revision == stored.revision
        && stored.checkpoint > 0
        && checkpoint > stored.checkpoint;
  }

  /** Returns whether its stream has ended, or it had none. */
  public boolean isFinished() {
    return checkpoint == 0;
  }

  /** Returns what the next message holds of it. */
  public Link link() {
    return new Link(number, expiresAt);
  }

  @Override
  public ItemId id() {
    return new ItemId.OfMessage(key, number);
  }

  @Override
  public Object name() {
    return id();
  }

  @Override
  public long version() {
    return commitNumber;
  }

  @Override
  public Attributes data() {
    return content == null ? Attributes.EMPTY : content;
  }

  @Override
  public boolean mayChange() {
    return true;
  }
}
