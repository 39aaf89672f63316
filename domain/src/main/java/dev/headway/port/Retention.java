package dev.headway.port;

import dev.headway.state.Attributes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How much history a write keeps.
 *
 * @param maxVersions how many of the newest versions; {@link Long#MAX_VALUE} for all
 * @param maxAgeMillis for how long its own version; 0 for ever
 */
public record Retention(long maxVersions, long maxAgeMillis) {
  /** Keeps everything. */
  public static final Retention ALL = new Retention(Long.MAX_VALUE, 0);

  /** Returns the lowest version to keep once that one is the newest. It may be below 1. */
  public long floor(long newest) {
    return newest - maxVersions + 1;
  }

  /**
   * Returns the version that follows {@code previous}. Its time and its expiry are never before
   * those of the previous one, so that what has expired is always the oldest.
   */
  public StoredVersion version(
      RecordKey key,
      long number,
      Instant now,
      String commitId,
      Attributes state,
      StoredVersion.Life life,
      Attributes note,
      @Nullable StoredVersion previous) {
    Instant time = previous != null && previous.time().isAfter(now) ? previous.time() : now;
    long expiresAt =
        maxAgeMillis == 0
            ? 0
            : Math.max(
                time.plusMillis(maxAgeMillis).getEpochSecond(),
                previous == null ? 0 : previous.expiresAt());
    return new StoredVersion(key, number, time, commitId, state, life, note, expiresAt);
  }
}
