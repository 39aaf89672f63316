package dev.headway.engine.paging;

import dev.headway.state.Attributes;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive numbers in a direction.
 *
 * @param low the lowest, included
 * @param high the highest, included
 * @param descending whether {@code high} comes first
 */
public record Span(long low, long high, boolean descending) {
  /** Every number, ascending. */
  public static final Span ALL = new Span(1, Long.MAX_VALUE, false);

  /** Returns whether it holds no number. */
  public boolean isEmpty() {
    return low > high;
  }

  /** Returns whether it holds that number. */
  public boolean contains(long number) {
    return low <= number && number <= high;
  }

  /** Returns how many numbers it holds. */
  public long size() {
    return high - low + 1;
  }

  /** Returns the number that comes first. */
  public long first() {
    return descending ? high : low;
  }

  /** Returns the number that comes last. */
  public long last() {
    return descending ? low : high;
  }

  /** Returns the same numbers in that direction. */
  public Span descending(boolean down) {
    return new Span(low, high, down);
  }

  /** Returns those of its numbers that lie from {@code from} to {@code to}. */
  public Span within(long from, long to) {
    return new Span(Math.max(low, from), Math.min(high, to), descending);
  }

  /** Returns those of its numbers that come before that one. */
  public Span before(long number) {
    return descending ? within(number + 1, high) : within(low, number - 1);
  }

  /** Returns the values whose numbers it holds, in its direction. */
  public <E> Collection<E> select(NavigableMap<Long, E> byNumber) {
    if (isEmpty()) {
      return List.of();
    }
    return (descending ? byNumber.descendingMap() : byNumber)
        .subMap(first(), true, last(), true)
        .values();
  }

  /** Returns all but its first numbers. */
  public Span skip(long count) {
    return descending ? new Span(low, high - count, true) : new Span(low + count, high, false);
  }

  /** Returns this span as a pager's position. */
  public Attributes toPosition() {
    return Attributes.builder(2).put("h", high).put("l", low).build();
  }

  /** Returns what is left of this span at a pager's position. */
  public Span at(@Nullable Attributes position) {
    return position == null ? this : within(position.number("l"), position.number("h"));
  }

  @Override
  public String toString() {
    return (equals(ALL.descending(descending)) ? "" : low + " to " + high + ", ")
        + (descending ? "newest first" : "oldest first");
  }
}
