package dev.headway.timelines;

import dev.headway.paging.Listing;
import java.time.Instant;

/**
 * A timeline's reports, oldest first unless turned round. Different reports at one instant are in
 * the order in which they were stored.
 *
 * @param <T> the state's type
 */
public interface Reports<T> extends Listing<Report<T>> {
  /** Returns the same reports in ascending order. */
  Reports<T> oldestFirst();

  /** Returns the same reports in descending order. */
  Reports<T> newestFirst();

  /** Returns the reports from {@code from} to {@code to}, both included. */
  Reports<T> between(Instant from, Instant to);
}
