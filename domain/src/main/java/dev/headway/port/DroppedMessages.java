package dev.headway.port;

import dev.headway.state.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The latest ranges of numbers that were dropped from a conversation. Their items may still be
 * stored, so readers leave them out.
 *
 * @param ranges in ascending order, and apart from each other
 * @param droppedAt the epoch second of the last drop
 */
public record DroppedMessages(List<Head.Range> ranges, long droppedAt) {
  /** Copies the list. */
  public DroppedMessages {
    ranges = List.copyOf(ranges);
  }

  /** Reads what {@link #toValue} gave. */
  public static DroppedMessages of(@Nullable Value stored) {
    List<Value> ends = stored instanceof Value.ListOf list ? list.values() : List.of();
    IntToLongFunction end = index -> ((Value.Num) ends.get(index)).value().longValue();
    return new DroppedMessages(
        IntStream.range(0, ends.size() / 2)
            .mapToObj(i -> new Head.Range(end.applyAsLong(2 * i), end.applyAsLong(2 * i + 1)))
            .toList(),
        ends.isEmpty() ? 0 : end.applyAsLong(ends.size() - 1));
  }

  /** Returns the first and the last number of each range, and then the time, as one list. */
  public Value toValue() {
    return new Value.ListOf(
        Stream.concat(
                ranges.stream().flatMap(range -> Stream.of(range.first(), range.last())),
                Stream.of(droppedAt))
            .map(Value.Num::of)
            .toList());
  }

  /** Returns whether that number is in one of the ranges. */
  public boolean contains(long number) {
    return around(number).isPresent();
  }

  /** Returns the range that has that number. */
  public Optional<Head.Range> around(long number) {
    return ranges.stream()
        .filter(range -> range.first() <= number && number <= range.last())
        .findFirst();
  }

  /** Returns the highest number; 0 if there is none. */
  public long highest() {
    return ranges.isEmpty() ? 0 : ranges.get(ranges.size() - 1).last();
  }
}
