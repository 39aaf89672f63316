package dev.headway.feed;

/**
 * Takes changes. A change can come more than once; the first deliveries of one record's changes are
 * in order.
 *
 * @param <C> the kind of change
 */
@FunctionalInterface
public interface ChangeHandler<C> {
  /**
   * Returns once the change is dealt with for good. If it throws, the same change comes again,
   * before any later one.
   */
  void handle(C change) throws Exception;
}
