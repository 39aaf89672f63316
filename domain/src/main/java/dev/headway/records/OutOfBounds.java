package dev.headway.records;

import java.math.BigDecimal;

/**
 * Why an add was refused.
 *
 * @param field the counter that it would have taken out of its bounds; of several, the first by
 *     name
 * @param side which of them
 * @param bound that bound's value
 */
public record OutOfBounds(String field, Side side, BigDecimal bound) {
  /** One of a counter's two bounds. */
  public enum Side {
    /** The result would be below the least value. */
    MIN,
    /** It would be above the greatest. */
    MAX
  }
}
