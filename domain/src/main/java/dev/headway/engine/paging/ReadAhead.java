package dev.headway.engine.paging;

import dev.headway.engine.time.Deadline;
import dev.headway.paging.Listing;
import dev.headway.port.Slice;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Gives a sequence's items by ascending number, and reads them a slice at a time.
 *
 * @param <E> an item
 */
public final class ReadAhead<E> {
  private final Sequence<E> sequence;
  private final long last;
  private final NavigableMap<Long, E> items = new TreeMap<>();
  private long readThrough;

  /** Prepares to read up to the number {@code last}. */
  public ReadAhead(Sequence<E> sequence, long last) {
    this.sequence = sequence;
    this.last = last;
  }

  /** Returns that item; empty if the head no longer shows it. */
  public Optional<E> get(long number, Supplier<Deadline> deadline) {
    if (number > readThrough) {
      Slice<E, Span> slice =
          sequence.read(new Span(number, last, false), Listing.MAX_PAGE_SIZE, deadline.get());
      items.clear();
      slice.items().forEach(item -> items.put(sequence.number(item), item));
      readThrough = slice.resume() == null ? last : slice.resume().low() - 1;
    }
    return Optional.ofNullable(items.get(number));
  }

  /** Returns the lowest number above one that was read which may have an item. */
  public long after(long number) {
    return Objects.requireNonNullElse(items.higherKey(number), readThrough + 1);
  }
}
