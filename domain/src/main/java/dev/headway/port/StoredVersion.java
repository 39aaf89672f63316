package dev.headway.port;

import dev.headway.state.Attributes;
import java.time.Instant;

/**
 * One numbered version.
 *
 * @param key its record
 * @param number from 1, without gaps
 * @param time in whole milliseconds, never before the previous version's; the epoch if other code
 *     wrote it and left no time
 * @param commitId its owner: the commit that made it; empty if other code did
 * @param state the record's whole state
 * @param life what it did to the record's existence
 * @param note the author, the reason and the change, as far as they were given
 * @param expiresAt the epoch second at which its item expires, or 0 for never
 */
public record StoredVersion(
    RecordKey key,
    long number,
    Instant time,
    String commitId,
    Attributes state,
    Life life,
    Attributes note,
    long expiresAt)
    implements Entry {

  /** Whether a record exists after a version. */
  public enum Life {
    /** It exists. */
    LIVE,
    /** It is deleted. The version keeps the last state, so that it can be restored. */
    DELETED,
    /** It is erased, and the version has no state. */
    ERASED
  }

  /** Creates a live version that has no note and does not expire. */
  public StoredVersion(
      RecordKey key, long number, Instant time, String commitId, Attributes state) {
    this(key, number, time, commitId, state, Life.LIVE, Attributes.EMPTY, 0);
  }

  /** Returns this version with another state. */
  public StoredVersion withState(Attributes other) {
    return new StoredVersion(key, number, time, commitId, other, life, note, expiresAt);
  }

  /** Returns this version as written no later than {@code limit}, and expiring as much sooner. */
  public StoredVersion notAfter(Instant limit) {
    if (!time.isAfter(limit)) {
      return this;
    }
    long sooner = expiresAt == 0 ? 0 : expiresAt - (time.getEpochSecond() - limit.getEpochSecond());
    return new StoredVersion(key, number, limit, commitId, state, life, note, sooner);
  }

  @Override
  public ItemId id() {
    return new ItemId.OfVersion(key, number);
  }

  @Override
  public Object name() {
    return number;
  }

  @Override
  public long version() {
    return number;
  }

  @Override
  public Attributes data() {
    return state;
  }
}
