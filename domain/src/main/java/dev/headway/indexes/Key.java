package dev.headway.indexes;

import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index key made of parts, whose text sorts as the parts do, one after another.
 *
 * <p>A part is text, a number of any type, a boolean, an enum, a {@link UUID}, a {@link LocalDate},
 * or a point in time with any offset. Equal numbers and equal instants give the same key whatever
 * their type. Text sorts by code point and may hold the separator.
 */
public final class Key {
  private static final char SEPARATOR = '#';

  /** Just above the separator, so that escaped text sorts after a part that has ended. */
  private static final char ESCAPE = '$';

  private static final int EXPONENT_BIAS = 500;

  private final String text;

  private Key(String text) {
    this.text = text;
  }

  /**
   * Returns the key with these parts.
   *
   * @throws InvalidInputException if a part is null or of another type
   */
  public static Key of(Object... parts) {
    try {
      return new Key(Stream.of(parts).map(Key::part).collect(Collectors.joining("" + SEPARATOR)));
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException("an index key cannot be made: " + e.getMessage(), e);
    }
  }

  /** Returns the text that {@code Key.of(text)} was made from. */
  public static String unescape(String stored) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < stored.length(); i += stored.charAt(i) == ESCAPE ? 3 : 1) {
      text.append(
          stored.charAt(i) == ESCAPE
              ? (char) HexFormat.fromHexDigits(stored, i + 1, i + 3)
              : stored.charAt(i));
    }
    return text.toString();
  }

  /** Returns a text above every key that starts with this one's parts, and below all later keys. */
  public String upperBound() {
    return text + ESCAPE;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && text.equals(key.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** Returns the key as it is stored. */
  @Override
  public String toString() {
    return text;
  }

  private static String part(@Nullable Object part) {
    if (part instanceof CharSequence
        || part instanceof Character
        || part instanceof UUID
        || part instanceof Boolean) {
      return escape(part.toString());
    } else if (part instanceof Enum<?> constant) {
      return escape(constant.name());
    } else if (part instanceof Number number) {
      return number(new Value.Num(new BigDecimal(number.toString())).value().stripTrailingZeros());
    } else if (part instanceof Instant
        || part instanceof OffsetDateTime
        || part instanceof ZonedDateTime) {
      return Timestamps.format(Instant.from((TemporalAccessor) part), ChronoUnit.NANOS);
    } else if (part instanceof LocalDate date) {
      return Timestamps.millis(date.atStartOfDay().toInstant(ZoneOffset.UTC)).substring(0, 10);
    }
    throw new IllegalArgumentException(
        (part == null ? "a part is null" : part.getClass().getName() + " has no order")
            + "; use text, numbers, enums, UUIDs, dates or instants");
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c <= ESCAPE) {
        escaped.append(ESCAPE).append(HexFormat.of().toHexDigits((byte) c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  /**
   * A sign letter, the exponent, then the digits; for a negative number, both counted downwards.
   */
  private static String number(BigDecimal number) {
    int exponent = number.precision() - number.scale();
    String digits = number.unscaledValue().abs().toString();
    if (number.signum() >= 0) {
      return number.signum() == 0 ? "O" : "P" + (EXPONENT_BIAS + exponent) + digits;
    }
    StringBuilder text = new StringBuilder("N").append(EXPONENT_BIAS - exponent);
    digits.chars().forEach(digit -> text.append((char) ('9' - digit + '0')));
    return text.append('~').toString();
  }
}
