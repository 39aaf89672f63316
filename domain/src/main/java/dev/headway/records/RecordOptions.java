package dev.headway.records;

import dev.headway.engine.time.TimeLimits;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a type of record has beyond its state. Start from {@link #defaults()}.
 *
 * @param indexes its derived indexes
 * @param maxAge how long versions are kept; empty for ever
 * @param maxVersions how many are kept
 * @param <T> the state's type
 */
public record RecordOptions<T>(
    List<Index<T>> indexes, Optional<Duration> maxAge, long maxVersions) {
  /** Copies the indexes and checks the limits. */
  public RecordOptions {
    indexes = List.copyOf(indexes);
    maxAge.ifPresent(age -> TimeLimits.checkAge("RecordOptions", age));
    if (maxVersions < 1) {
      throw new InvalidInputException(
          "RecordOptions: at least the last version is kept, not " + maxVersions, null);
    }
  }

  /** Returns no index, and history that is kept for ever. */
  public static <T> RecordOptions<T> defaults() {
    return new RecordOptions<>(List.of(), Optional.empty(), Long.MAX_VALUE);
  }

  /** Short for {@code defaults().withIndex(index)}. */
  public static <T> RecordOptions<T> index(Index<T> index) {
    return RecordOptions.<T>defaults().withIndex(index);
  }

  /** Returns a copy with one more index. */
  public RecordOptions<T> withIndex(Index<T> index) {
    return new RecordOptions<>(
        Stream.concat(indexes.stream(), Stream.of(index)).toList(), maxAge, maxVersions);
  }

  /**
   * Returns a copy whose versions expire, by DynamoDB's TTL, that long after they are written. The
   * current version is always shown, and versions written without this setting stay.
   */
  public RecordOptions<T> keepFor(Duration age) {
    return new RecordOptions<>(indexes, Optional.of(age), maxVersions);
  }

  /** Returns a copy whose every write prunes all but that many of the newest versions. */
  public RecordOptions<T> keepLast(long count) {
    return new RecordOptions<>(indexes, maxAge, count);
  }
}
