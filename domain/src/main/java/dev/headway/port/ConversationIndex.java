package dev.headway.port;

import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps conversations in order of their last activity, and reads what is in them. Their heads,
 * messages and artifacts are written by {@link VersionStore#commit}, whose general rules apply
 * here.
 */
public interface ConversationIndex {
  /**
   * Duty C1. Moves the last activity forward to {@code time}, with its place in the lists and in
   * one write. It never moves it back, and leaves the head's token alone.
   *
   * <p>Duty C2. It changes nothing, and creates nothing, unless that owner can see the conversation
   * and it is not {@linkplain Summary#isIdleSince idle since} {@code cutoff}.
   *
   * @param cutoff in whole milliseconds; {@link Instant#MIN} if no conversation is too idle
   * @return whether both hold
   */
  boolean touch(RecordKey key, String owner, Instant time, Instant cutoff, Duration timeout);

  /**
   * Sets the last activity and its place in the lists, backwards too, if it is still as in {@code
   * seen}.
   *
   * @return whether it was
   */
  boolean resetActivity(RecordKey key, Summary seen, Instant time, Duration timeout);

  /**
   * Duty C3. Returns up to {@code limit} of the conversations that the group {@linkplain
   * ConversationGroup#contains contains}, most recently active first. It may lag behind writes.
   */
  Slice<ListedConversation, Attributes> list(
      ConversationGroup group, @Nullable Attributes after, int limit, Duration timeout);

  /**
   * Returns what the list over all owners shows at the place that {@code seen} gives a
   * conversation. An erase waits until that has caught up, so a store whose lists never lag can
   * leave this as it is.
   */
  default List<ListedConversation> inShard(RecordKey key, Summary seen, Duration timeout) {
    return List.of();
  }

  /**
   * Duty C4. Returns message items by number, as {@link VersionStore#versions} returns versions.
   */
  Slice<StoredMessage, Long> messages(
      RecordKey key, long first, long last, int limit, Duration timeout);

  /**
   * Duty C5. Returns the newest versions of the artifacts named after {@code after}, erased ones
   * too, in name order. A store without transactions has none, and leaves this as it is.
   */
  default Slice<StoredVersion, String> artifacts(
      RecordKey key, @Nullable String after, int limit, Duration timeout) {
    return new Slice<>(List.of(), null);
  }

  /**
   * Duty C6. Deletes some of a conversation's messages, artifacts, parts and receipts.
   *
   * @return whether none is left
   */
  boolean purge(RecordKey key, Duration timeout);

  /**
   * Duty C7. Atomically replaces a message's item, if there is one and this {@linkplain
   * StoredMessage#continues continues} it.
   *
   * @return whether it did
   */
  boolean checkpoint(StoredMessage message, Duration timeout);

  /**
   * Duty C8. Stores one part of an upload, of at most 256 KB. {@link VersionStore#delete} removes
   * it.
   *
   * @param expiresAt the epoch second at which its item expires, or 0 for never
   */
  void putPart(ItemId.OfPart part, byte[] data, long expiresAt, Duration timeout);

  /** Duty C8. Returns the data of one part; empty if it is not stored. */
  Optional<byte[]> part(ItemId.OfPart part, Duration timeout);

  /**
   * Duty C9. Returns the next upload, in order of id, of which a conversation or one of its
   * artifacts has any part.
   *
   * @param after an upload's id; empty at the start
   */
  Optional<Upload> nextUpload(RecordKey key, String after, Duration timeout);
}
