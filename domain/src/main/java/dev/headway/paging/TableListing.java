package dev.headway.paging;

import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import java.util.function.Consumer;

/**
 * All of one type, in no particular order, by a scan that needs no index and reads the whole table.
 * It keeps to its options' rates, and tells their listener of its progress. A page or a stream that
 * has looked at their {@code maxItems} ends early. Their cursor is where a stream or a first page
 * begins.
 *
 * <p>It is no snapshot: what exists throughout comes once, as it was at some moment.
 *
 * @param <T> an item
 */
public interface TableListing<T> extends Listing<T> {
  /**
   * Returns the same list, read in that many parts at once, which share the rates. It has cursors
   * of its own.
   *
   * @throws InvalidInputException unless {@code segments} is from 1 to 64
   */
  TableListing<T> inParallel(int segments);

  /**
   * Returns the same list without what is damaged or does not fit the type. The error that each
   * would have thrown goes to {@code report}.
   */
  TableListing<T> skippingUnreadable(Consumer<HeadwayException> report);
}
