package dev.headway.engine.paging;

import dev.headway.engine.time.Deadline;
import dev.headway.port.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Makes what a page shows of a stored item.
 *
 * @param <E> the item
 * @param <T> what is shown
 */
public interface Loader<E, T> {
  /** Returns the size of the content that is stored apart from the item; 0 if it holds all. */
  long largeBytes(E item);

  /** Returns what is shown; empty if it is gone by now. */
  Optional<T> load(E item, Deadline deadline);

  /**
   * Loads a slice as far as the page has room.
   *
   * @param from gives the position that goes on at the item with that index
   */
  default <P> Slice<T, P> load(
      Slice<E, P> slice, PageLimit limit, IntFunction<P> from, Deadline deadline) {
    List<T> shown = new ArrayList<>(slice.items().size());
    for (int i = 0; i < slice.items().size(); i++) {
      if (!limit.take(largeBytes(slice.items().get(i)))) {
        return new Slice<>(shown, from.apply(i));
      }
      load(slice.items().get(i), deadline).ifPresent(shown::add);
    }
    return new Slice<>(shown, slice.resume());
  }
}
