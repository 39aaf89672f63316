package dev.headway.timelines;

import dev.headway.engine.time.TimeLimits;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a type of timeline has beyond its reports. Start from {@link #defaults()}.
 *
 * @param indexes over each timeline's current state, which is kept in an item of its own if there
 *     are any
 * @param maxSkew how far ahead of the clock a report may be
 * @param maxAge how long reports are kept, from their arrival; empty for ever
 * @param parallelism how many requests a bulk load, or a read of many timelines, has under way
 * @param <T> the state's type
 */
public record TimelineOptions<T>(
    List<Index<T>> indexes, Duration maxSkew, Optional<Duration> maxAge, int parallelism) {
  /** Copies the indexes and checks the limits. */
  public TimelineOptions {
    indexes = List.copyOf(indexes);
    maxAge.ifPresent(age -> TimeLimits.checkAge("TimelineOptions", age));
    if (maxSkew.isNegative() || parallelism < 1 || parallelism > 256) {
      throw new InvalidInputException(
          "TimelineOptions: the skew must not be negative, and parallelism is from 1 to 256", null);
    }
  }

  /** Returns no index, a skew of five minutes, reports kept for ever, and 32 puts at once. */
  public static <T> TimelineOptions<T> defaults() {
    return new TimelineOptions<>(List.of(), Duration.ofMinutes(5), Optional.empty(), 32);
  }

  /** Short for {@code defaults().withIndex(index)}. */
  public static <T> TimelineOptions<T> index(Index<T> index) {
    return TimelineOptions.<T>defaults().withIndex(index);
  }

  /**
   * Returns a copy with one more index over the current states. Its function gets the report's
   * time.
   */
  public TimelineOptions<T> withIndex(Index<T> index) {
    return new TimelineOptions<>(
        Stream.concat(indexes.stream(), Stream.of(index)).toList(), maxSkew, maxAge, parallelism);
  }

  /** Returns a copy with that skew. A report at its limit stays the latest for that long. */
  public TimelineOptions<T> withMaxSkew(Duration skew) {
    return new TimelineOptions<>(indexes, skew, maxAge, parallelism);
  }

  /**
   * Returns a copy whose reports expire, by DynamoDB's TTL. The current state expires with its
   * report.
   */
  public TimelineOptions<T> keepFor(Duration age) {
    return new TimelineOptions<>(indexes, maxSkew, Optional.of(age), parallelism);
  }

  /** Returns a copy with that bound. The client needs as many connections. */
  public TimelineOptions<T> withParallelism(int puts) {
    return new TimelineOptions<>(indexes, maxSkew, maxAge, puts);
  }
}
