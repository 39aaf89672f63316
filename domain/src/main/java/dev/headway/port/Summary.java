package dev.headway.port;

import dev.headway.internal.scalars.Timestamps;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A conversation's own state, as its head holds it.
 *
 * @param state attributes named by this type's constants, which an adapter may store under names of
 *     its own
 */
public record Summary(Attributes state) {
  /** Whose it is. */
  public static final String OWNER = "ownerName";

  /** Its title. */
  public static final String TITLE = "title";

  /** The name of a {@link Status}; active if absent. */
  public static final String STATUS = "listStatus";

  /** The number of its last message. */
  public static final String MESSAGES = "messageCount";

  /**
   * The epoch second at which its last message expires, or 0. It is absent until a message has had
   * an expiry.
   */
  public static final String LAST_EXPIRY = "lastExpiry";

  /**
   * The earliest epoch second at which one of its messages expires. It is absent until one has had
   * an expiry.
   */
  public static final String FIRST_EXPIRY = "firstExpiry";

  /** Its {@link DroppedMessages}, if it has any. */
  public static final String DROPPED = "droppedMessages";

  /**
   * How often its uploads have been fenced. It is absent until it has had large content or a fence.
   */
  public static final String UPLOAD_FENCES = "uploadFences";

  /** Bytes that name the messages which its latest commits have changed. */
  public static final String CHANGES = "recentChanges";

  /** A list of its artifacts' names, if they are few and known. */
  public static final String ARTIFACTS = "artifactNames";

  /**
   * Present from when it is deleted until it has been erased in full. Meanwhile it is in its
   * owner's list of deleted ones.
   */
  public static final String UNERASED = "unerased";

  /** A map of the preview's text, and its message's number, time and expiry. */
  public static final String PREVIEW = "lastPreview";

  /** A map of the application's own attributes. */
  public static final String ATTRIBUTES = "userAttributes";

  /** Its shard of the list over all owners, if it is in that. */
  public static final String SHARD = "listShard";

  /** Its last activity as it was read, in whatever form it was written. No commit stores it. */
  public static final String LAST_ACTIVITY = "lastActivity";

  /** Present as it was read if its index key does not match its activity. No commit stores it. */
  public static final String OUT_OF_STEP = "outOfStep";

  /** Epoch times below this count seconds, and those above it milliseconds: 1973 or 5138. */
  private static final long FIRST_MILLIS = 100_000_000_000L;

  /** Which list a conversation is in. */
  public enum Status {
    /** The inbox. */
    ACTIVE,
    /** The archive. */
    ARCHIVED,
    /** Neither, for good. */
    DELETED
  }

  /** Returns the owner; empty if other code made it and gave it none. */
  public String owner() {
    return text(OWNER);
  }

  /** Returns the status. */
  public Status status() {
    return state.get(STATUS) == null ? Status.ACTIVE : Status.valueOf(text(STATUS));
  }

  /** Returns the number of its last message, or 0. */
  public long messages() {
    return number(MESSAGES);
  }

  /** Returns what its next message holds of the last. */
  public StoredMessage.Link lastMessage() {
    return new StoredMessage.Link(messages(), number(LAST_EXPIRY));
  }

  /** Returns the highest number that a message of it has had. */
  public long highestNumber() {
    return Math.max(messages(), dropped().highest());
  }

  /** Returns the latest of the numbers that were dropped. */
  public DroppedMessages dropped() {
    return DroppedMessages.of(state.get(DROPPED));
  }

  /** Returns whether it is in its owner's list for its status. */
  public boolean isListed() {
    return status() != Status.DELETED || state.get(UNERASED) != null;
  }

  /** Returns whether its last activity is known, and before that time. */
  public boolean isIdleSince(Instant time) {
    return lastActivity().filter(time::isAfter).isPresent();
  }

  /** Returns the whole number of that name; 0 if there is none. */
  public long number(String name) {
    return state.get(name) == null ? 0 : state.number(name);
  }

  /** Returns whether that owner can see it. */
  public boolean isVisibleTo(String owner) {
    return status() != Status.DELETED && owner().equals(owner);
  }

  /** Returns the last activity; empty if other code left none, or none that reads as a time. */
  public Optional<Instant> lastActivity() {
    Value stored = state.get(LAST_ACTIVITY);
    try {
      if (stored instanceof Value.Num number) {
        long count = number.value().longValue();
        return Optional.of(
            count < FIRST_MILLIS ? Instant.ofEpochSecond(count) : Instant.ofEpochMilli(count));
      }
      return Optional.of(Instant.parse(text(LAST_ACTIVITY)));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Returns the string of that name; empty if there is none. */
  public String text(String name) {
    return state.get(name) instanceof Value.Text text ? text.value() : "";
  }

  /** Returns the map of that name; empty if there is none. */
  public Attributes map(String name) {
    return state.get(name) instanceof Attributes map ? map : Attributes.EMPTY;
  }

  /** Returns the summary with an attribute set, or removed if the value is null. */
  public Summary with(String name, @Nullable Value value) {
    return new Summary(state.with(name, value));
  }

  /** Returns the summary with that last activity. */
  public Summary withActivity(Instant time) {
    return with(LAST_ACTIVITY, new Value.Text(Timestamps.millis(time)));
  }

  /** Returns the summary with that last activity, unless it has a later one. */
  public Summary advancedTo(Instant time) {
    return lastActivity().filter(time::isBefore).isPresent() ? this : withActivity(time);
  }
}
