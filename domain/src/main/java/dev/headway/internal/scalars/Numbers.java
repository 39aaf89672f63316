package dev.headway.internal.scalars;

import dev.headway.errors.InvalidInputException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** DynamoDB's rules for numbers, and the scale that the library keeps beside them. */
public final class Numbers {
  private static final int MAX_DIGITS = 38;
  private static final int MIN_EXPONENT = -130;
  private static final int MAX_EXPONENT = 125;
  private static final int MAX_SCALE = 999;

  /** The most that an adapter takes to store one number's scale. */
  private static final int SCALE_BYTES = 7;

  private static final MathContext EXACT = new MathContext(MAX_DIGITS, RoundingMode.UNNECESSARY);

  private Numbers() {}

  /** Throws {@link IllegalArgumentException} if the number cannot be stored. */
  public static void check(BigDecimal number) {
    if (number.scale() >= 0 && number.scale() <= MAX_DIGITS && number.precision() <= MAX_DIGITS) {
      return;
    }
    // The range comes first: 1E+999999999 is small until it is written out.
    long exponent = (long) number.precision() - number.scale() - 1;
    if (number.signum() != 0 && (exponent < MIN_EXPONENT || exponent > MAX_EXPONENT)) {
      throw new IllegalArgumentException(
          "the number's magnitude is outside DynamoDB's range of 1E-130 to under 1E+126");
    }
    try {
      var unused = number.round(EXACT);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "the number has more than " + MAX_DIGITS + " significant digits; round it first", e);
    }
    checkScale(number.scale());
  }

  /**
   * Returns a number that a user gave, or throws {@link InvalidInputException} if it is null or
   * cannot be stored.
   */
  public static BigDecimal checkInput(Object subject, @Nullable BigDecimal number) {
    if (number == null) {
      throw new InvalidInputException(subject + ": the number is null", null);
    }
    try {
      check(number);
      return number;
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(subject + ": " + e.getMessage(), e);
    }
  }

  /** Returns the scale, or throws {@link IllegalArgumentException} if it cannot be stored. */
  public static int checkScale(long scale) {
    if (scale < -MAX_EXPONENT || scale > MAX_SCALE) {
      throw new IllegalArgumentException(
          "the number's scale is outside -"
              + MAX_EXPONENT
              + " to "
              + MAX_SCALE
              + "; set its scale first");
    }
    return (int) scale;
  }

  /** Returns whether its scale differs from that of its normalised form. */
  public static boolean hasScale(BigDecimal number) {
    return number.scale() != 0 && number.scale() != normalise(number).scale();
  }

  /** Returns the number without trailing zeros in its fraction. */
  public static BigDecimal normalise(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }

  /** Digits are stored in pairs around the decimal point, after an exponent; a sign adds a byte. */
  public static long bytes(BigDecimal number) {
    return Math.min(number.precision(), MAX_DIGITS) / 2
        + 2L
        + (number.signum() < 0 ? 1 : 0)
        + (hasScale(number) ? SCALE_BYTES : 0);
  }
}
