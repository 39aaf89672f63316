package dev.headway.records;

import dev.headway.errors.InvalidInputException;
import java.math.BigDecimal;

/**
 * A field of a state that {@link Records#add} can change, with its bounds. It comes from {@link
 * Records#counter}, and is immutable.
 *
 * @param <T> the state's type
 */
public interface Counter<T> {
  /** Returns the field's name. */
  String field();

  /** Returns the change by that amount, which may be negative. */
  default Amounts<T> by(long amount) {
    return by(BigDecimal.valueOf(amount));
  }

  /**
   * Returns the change by that amount, which may be negative. The sum keeps the greater scale.
   *
   * @throws InvalidInputException if the amount is null, has more than 38 digits, or has a fraction
   *     that the field's type cannot hold
   */
  Amounts<T> by(BigDecimal amount);
}
