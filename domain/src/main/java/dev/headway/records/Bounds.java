package dev.headway.records;

import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Numbers;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The values that adds may give a {@link Counter}. Both bounds are included.
 *
 * @param min the least, if there is one
 * @param max the greatest, if there is one
 */
public record Bounds(Optional<BigDecimal> min, Optional<BigDecimal> max) {
  /** Checks that both are numbers that DynamoDB can hold, in order. */
  public Bounds {
    Stream.concat(min.stream(), max.stream()).forEach(bound -> Numbers.checkInput("Bounds", bound));
    if (min.isPresent() && max.isPresent() && min.get().compareTo(max.get()) > 0) {
      throw new InvalidInputException(
          "Bounds: the least value " + min.get() + " is above the greatest, " + max.get(), null);
    }
  }

  /** Returns no bounds but the range of the field's Java type. */
  public static Bounds none() {
    return new Bounds(Optional.empty(), Optional.empty());
  }

  /** Returns a lower bound alone. */
  public static Bounds atLeast(long min) {
    return atLeast(BigDecimal.valueOf(min));
  }

  /** Returns a lower bound alone. */
  public static Bounds atLeast(BigDecimal min) {
    return new Bounds(given(min), Optional.empty());
  }

  /** Returns an upper bound alone. */
  public static Bounds atMost(long max) {
    return atMost(BigDecimal.valueOf(max));
  }

  /** Returns an upper bound alone. */
  public static Bounds atMost(BigDecimal max) {
    return new Bounds(Optional.empty(), given(max));
  }

  /** Returns both bounds. */
  public static Bounds between(long min, long max) {
    return between(BigDecimal.valueOf(min), BigDecimal.valueOf(max));
  }

  /** Returns both bounds. */
  public static Bounds between(BigDecimal min, BigDecimal max) {
    return new Bounds(given(min), given(max));
  }

  private static Optional<BigDecimal> given(BigDecimal bound) {
    return Optional.of(Numbers.checkInput("Bounds", bound));
  }
}
