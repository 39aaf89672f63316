package dev.headway.internal.scalars;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.errors.InvalidInputException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Times as fixed-width ISO-8601 text in UTC, whose order is the order of the times. */
public final class Timestamps {
  /** The earliest time that has such a text. */
  public static final Instant MIN = Instant.parse("0000-01-01T00:00:00Z");

  /** The latest. */
  public static final Instant MAX = Instant.parse("9999-12-31T23:59:59.999999999Z");

  /** The form of a time in UTC, with the highest digit that each place can have. */
  private static final String PLAIN = "9999-19-39T29:59:59.";

  private static final byte[] TEMPLATE = (PLAIN + "999999999Z").getBytes(ISO_8859_1);

  private static final Map<ChronoUnit, Integer> FRACTION_DIGITS =
      Map.of(
          ChronoUnit.SECONDS, 0, ChronoUnit.MILLIS, 3, ChronoUnit.MICROS, 6, ChronoUnit.NANOS, 9);

  private Timestamps() {}

  /** Returns the time with exactly three fraction digits, as JavaScript writes it. */
  public static String millis(Instant time) {
    return format(time, ChronoUnit.MILLIS);
  }

  /** Returns the time cut to seconds, milliseconds, microseconds or nanoseconds. */
  public static String format(Instant time, ChronoUnit precision) {
    Integer digits = FRACTION_DIGITS.get(precision);
    if (digits == null) {
      throw new InvalidInputException(
          "a time's precision is SECONDS, MILLIS, MICROS or NANOS, not " + precision.name(), null);
    }
    if (!inRange(time)) {
      throw new InvalidInputException("the time " + time + " is outside the years 0 to 9999", null);
    }
    return write(time, digits);
  }

  /** Like {@link Instant#toString}, and several times faster. The width varies, so it is no key. */
  public static String shortest(Instant time) {
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    int digits = nanos == 0 ? 0 : nanos % 1_000_000 == 0 ? 3 : nanos % 1000 == 0 ? 6 : 9;
    return inRange(time) ? write(time, digits) : time.toString();
  }

  private static boolean inRange(Instant time) {
    return !time.isBefore(MIN) && !time.isAfter(MAX);
  }

  private static String write(Instant time, int digits) {
    LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
    byte[] text = TEMPLATE.clone();
    setField(text, 0, 4, utc.getYear());
    setField(text, 5, 2, utc.getMonthValue());
    setField(text, 8, 2, utc.getDayOfMonth());
    setField(text, 11, 2, utc.getHour());
    setField(text, 14, 2, utc.getMinute());
    setField(text, 17, 2, utc.getSecond());
    setField(text, PLAIN.length(), 9, time.getNano());
    int end = PLAIN.length() + (digits == 0 ? -1 : digits);
    text[end] = 'Z';
    return new String(text, 0, end + 1, ISO_8859_1);
  }

  private static void setField(byte[] text, int start, int length, int value) {
    for (int i = start + length - 1, rest = value; i >= start; i--, rest /= 10) {
      text[i] = (byte) ('0' + rest % 10);
    }
  }

  /**
   * Returns whether the text has the form that the library writes, with any number of digits up to
   * nine.
   */
  static boolean isPlain(String text) {
    int end = text.length() - 1;
    boolean plain = end >= PLAIN.length() - 1 && end < TEMPLATE.length && text.charAt(end) == 'Z';
    for (int i = 0; plain && i < end; i++) {
      char expected = (char) TEMPLATE[i];
      char c = text.charAt(i);
      plain = Character.isDigit(expected) ? (c >= '0' && c <= expected) : c == expected;
    }
    return plain && field(text, 11, 2) < 24;
  }

  private static int field(String text, int start, int length) {
    int value = 0;
    for (int i = start; i < start + length; i++) {
      value = 10 * value + text.charAt(i) - '0';
    }
    return value;
  }

  /** Like {@link Instant#parse}, and several times faster for the text that the library writes. */
  public static Instant parse(String text) {
    if (!isPlain(text)) {
      return Instant.parse(text);
    }
    int digits = text.length() - PLAIN.length() - 1;
    int nanos = 0;
    for (int i = 0; i < 9; i++) {
      nanos = 10 * nanos + (i < digits ? field(text, PLAIN.length() + i, 1) : 0);
    }
    return LocalDateTime.of(
            field(text, 0, 4),
            field(text, 5, 2),
            field(text, 8, 2),
            field(text, 11, 2),
            field(text, 14, 2),
            field(text, 17, 2),
            nanos)
        .toInstant(ZoneOffset.UTC);
  }
}
