package dev.headway.cli;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Reads times as people type them, and refuses those that could be more than one instant. */
final class Times {
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?<year>\\d{4})(?:[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)|(?<month2>\\d\\d)(?<day2>\\d\\d))"
              + "(?:(?:T|_|,?\\s+)(?<hour>\\d\\d?)(?::?(?<minute>\\d\\d)(?::?(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?)?\\s*(?<half>[AP]M\\b)?)?"
              + "\\s*(?<offset>Z|(?:UTC|GMT)?[+-]\\d\\d?(?::?\\d\\d)?|UTC|GMT)?\\s*(?:\\[?(?<zone>[A-Z][\\w/+-]*)]?)?");

  private static final Pattern COUNT =
      Pattern.compile("(?<seconds>\\d{10})(?:\\.(?<fraction>\\d+)|(?<finer>(?:\\d{3}){1,3}))?");
  private static final int NANO_DIGITS = 9;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description =
          "For times without an offset, such as Europe/Berlin. Without it, a date is a day in UTC.")
  @Nullable String zone;

  /** Returns the instant; for a date, the first of that day. */
  Instant start(String flag, String text) {
    return parse(flag, text, false);
  }

  /** Returns the instant; for a date, the last of that day. */
  Instant end(String flag, String text) {
    return parse(flag, text, true);
  }

  private Instant parse(String flag, String text, boolean endOfDay) {
    // Documents and chats turn spaces and minus signs into look-alikes.
    String plain = text.replaceAll("\\p{Z}", " ").replaceAll("[\\p{Pd}\\u2212]", "-").strip();
    Matcher count = COUNT.matcher(plain);
    Matcher parts = TIME.matcher(plain);
    try {
      if (plain.equalsIgnoreCase("now")) {
        return Instant.now();
      } else if (count.matches()) {
        return Instant.ofEpochSecond(
            Long.parseLong(count.group("seconds")), nanos(either(count, "fraction", "finer")));
      } else if (parts.matches()) {
        return instant(parts, endOfDay);
      }
      throw new DateTimeException(
          plain.matches("\\d\\d?[-/.]\\d\\d?[-/.]\\d\\d.*")
              ? "it is ambiguous, since day and month could be either way round; write the year first, as in 2027-01-31"
              : "it is no time; write one as 2027-01-31 or 2027-01-31T14:30+01:00");
    } catch (DateTimeException e) {
      throw new Exit(Exit.USAGE, flag + " '" + text + "': " + e.getMessage());
    }
  }

  private Instant instant(Matcher parts, boolean endOfDay) {
    LocalDate date =
        LocalDate.of(
            number(parts.group("year")),
            number(either(parts, "month", "month2")),
            number(either(parts, "day", "day2")));
    Optional<ZoneId> where =
        Optional.ofNullable(parts.group("offset"))
            .map(Times::zone)
            .or(() -> Optional.ofNullable(parts.group("zone")).map(Times::zone))
            .or(() -> Optional.ofNullable(zone).map(Times::zone));
    if (parts.group("hour") == null) {
      ZoneId days = where.orElse(ZoneOffset.UTC);
      return endOfDay
          ? date.plusDays(1).atStartOfDay(days).toInstant().minusNanos(1)
          : date.atStartOfDay(days).toInstant();
    }
    LocalDateTime local =
        date.atTime(
            LocalTime.of(
                hour(parts),
                number(parts.group("minute")),
                number(parts.group("second")),
                nanos(parts.group("fraction"))));
    ZoneId in =
        where.orElseThrow(
            () ->
                new DateTimeException(
                    "it is ambiguous without a zone; add Z for UTC or an offset such as +01:00, or give --zone"));
    List<ZoneOffset> offsets = in.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new DateTimeException(
          "it is ambiguous, since the clocks in " + in + " change then; add an offset");
    }
    return local.toInstant(offsets.get(0));
  }

  private static int hour(Matcher parts) {
    int hour = number(parts.group("hour"));
    String half = parts.group("half");
    if (half != null && (hour < 1 || hour > 12)) {
      throw new DateTimeException("there is no hour " + hour + " " + half);
    }
    return half == null ? hour : hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
  }

  private static ZoneId zone(String text) {
    String upper = text.strip().toUpperCase(Locale.ROOT);
    if (upper.matches("Z|UTC|GMT|(UTC|GMT)?[+-][\\d:]+")) {
      return ZoneId.of(upper.replaceFirst("([+-])(\\d)(?=:|\\d\\d$)", "$10$2"));
    }
    return ZoneId.getAvailableZoneIds().stream()
        .filter(id -> id.contains("/") && id.equalsIgnoreCase(upper))
        .findFirst()
        .map(ZoneId::of)
        .orElseThrow(
            () ->
                new DateTimeException(
                    "the zone "
                        + text
                        + " is ambiguous or unknown; give an offset, or a place such as Europe/Berlin"));
  }

  private static @Nullable String either(Matcher parts, String first, String second) {
    return parts.group(first) != null ? parts.group(first) : parts.group(second);
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static int nanos(@Nullable String fraction) {
    return number(
        (Objects.requireNonNullElse(fraction, "") + "0".repeat(NANO_DIGITS))
            .substring(0, NANO_DIGITS));
  }
}
