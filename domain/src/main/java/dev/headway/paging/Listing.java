package dev.headway.paging;

import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.InvalidInputException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable description of a list. Nothing is read until a page or an element is asked for.
 *
 * @param <T> an item
 */
public interface Listing<T> {
  /** The largest page. */
  int MAX_PAGE_SIZE = 1000;

  /** Returns the first page. */
  default Page<T> page(int size) {
    return page(size, null);
  }

  /**
   * Returns the page at {@code cursor}, or the first if that is null or empty.
   *
   * @throws InvalidInputException unless the size is from 1 to {@link #MAX_PAGE_SIZE}
   * @throws InvalidCursorException if the cursor is damaged or came from another list
   */
  Page<T> page(int size, @Nullable String cursor);

  /**
   * Returns the whole list, read as it is consumed. Memory stays constant, except that a stream
   * from an index remembers ids, so that a record which moves meanwhile does not come twice.
   */
  Stream<T> stream();
}
