package dev.headway.dynamodb;

import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredReport.Place;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The form of a report's sort key: a prefix, and then a time of fixed width, as ISO-8601 text or as
 * a count since 1970.
 */
final class ReportKeys {
  static final String KIND = "report";

  private static final Pattern EXAMPLE =
      Pattern.compile(
          "(?s)(?<prefix>.*?)(?:\\d{4}-\\d\\d-\\d\\d(?<between>[T ])\\d\\d:\\d\\d:\\d\\d(?:\\.(?<fraction>(?:\\d{3}){1,3}))?(?<zone>Z|[+-]\\d\\d:?\\d\\d)?"
              + "|(?<!\\d)\\d{10}(?<finer>(?:\\d{3}){0,3}))");
  private static final List<ChronoUnit> PRECISIONS =
      List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);
  private static final int SECONDS_DIGITS = 10;
  private static final int DATE_LENGTH = 10;
  private static final Instant LAST_COUNTED = Instant.ofEpochSecond(9_999_999_999L, 999_999_999);

  private final String prefix;
  private final int fractionDigits;

  /** What stands between date and time; null if the time is a count. */
  private final @Nullable String between;

  private final String zone;
  private final ZoneOffset offset;
  private final Pattern form;

  private ReportKeys(Matcher example, ZoneOffset offset) {
    this.prefix = example.group("prefix");
    this.between = example.group("between");
    this.fractionDigits =
        Objects.requireNonNullElse(example.group(between == null ? "finer" : "fraction"), "")
            .length();
    this.zone = Objects.requireNonNullElse(example.group("zone"), "");
    this.offset = offset;
    String time =
        example.group().substring(prefix.length(), example.group().length() - zone.length());
    this.form =
        Pattern.compile(
            Pattern.quote(prefix)
                + time.replace(".", "\\.").replaceAll("\\d", "\\\\d")
                + Pattern.quote(zone));
  }

  /**
   * Returns the form that a key has.
   *
   * @param given the offset of a time that names none
   */
  static ReportKeys like(String example, @Nullable ZoneOffset given) {
    Matcher parts = EXAMPLE.matcher(example);
    if (!parts.matches()) {
      throw refused(
          example,
          "must end in a time such as 2020-11-10T09:00:00.000Z, with 0, 3, 6 or 9 fraction digits, or in a count since 1970 of 10, 13, 16 or 19 digits");
    }
    boolean local = parts.group("between") != null && parts.group("zone") == null;
    if (local == (given == null)) {
      throw refused(
          example,
          local
              ? "has no zone; give its offset, such as ZoneOffset.UTC, as the second argument"
              : "has a zone of its own; give no offset");
    }
    try {
      return new ReportKeys(
          parts,
          given != null
              ? given
              : ZoneOffset.of(Objects.requireNonNullElse(parts.group("zone"), "Z")));
    } catch (DateTimeException e) {
      throw refused(example, "has no valid offset");
    }
  }

  String prefix() {
    return prefix;
  }

  ChronoUnit precision() {
    return PRECISIONS.get(fractionDigits / 3);
  }

  /**
   * Returns the sort key of a place, or throws {@link InvalidInputException} if its time has none.
   */
  String sort(Place place) {
    if (place.time().isBefore(earliest()) || place.time().isAfter(latest())) {
      throw new InvalidInputException(
          "the time "
              + place.time()
              + " has no key in this layout, which holds "
              + earliest()
              + " to "
              + latest(),
          null);
    }
    return prefix + format(place.time()) + (place.slot().isEmpty() ? "" : '#' + place.slot());
  }

  /** Returns the sort keys from one place to another; empty if no key can lie there. */
  Optional<Keys.Range> range(Place low, Place high) {
    if (high.time().isBefore(earliest()) || low.time().isAfter(latest())) {
      return Optional.empty();
    }
    return Optional.of(
        new Keys.Range(
            sort(low.time().isBefore(earliest()) ? Place.firstAt(earliest()) : low),
            sort(high.time().isAfter(latest()) ? Place.lastAt(latest()) : high)));
  }

  /**
   * Returns whether an item's sort key has this form. Only the library's own reports have a slot.
   */
  boolean isOwn(String sort, Map<String, AttributeValue> item) {
    Matcher time = form.matcher(sort);
    return time.lookingAt()
        && (item.containsKey(Attribute.KIND)
            ? Item.isKind(item, KIND)
                && (time.end() == sort.length() || sort.charAt(time.end()) == '#')
            : time.end() == sort.length());
  }

  /** Returns the place of a key that {@linkplain #isOwn has this form}. */
  Place place(String sort) {
    int separator = sort.indexOf('#', prefix.length());
    String time = sort.substring(prefix.length(), separator < 0 ? sort.length() : separator);
    return new Place(parse(time), separator < 0 ? "" : sort.substring(separator + 1));
  }

  /** Returns the error for a sort key that holds a time in another form. */
  LayoutMismatchException mismatch(RecordKey key, String sort, String otherwise) {
    return new LayoutMismatchException(
        key
            + ": the sort key "
            + sort
            + " holds a time in another form than the layout's "
            + sort(Place.firstAt(Instant.EPOCH))
            + ", so reports would be missed or misordered. If all keys have one form, give an example to TableLayout.withReportKeysLike"
            + otherwise,
        null);
  }

  private String format(Instant time) {
    if (between == null) {
      return String.format(Locale.ROOT, "%010d%09d", time.getEpochSecond(), time.getNano())
          .substring(0, SECONDS_DIGITS + fractionDigits);
    }
    String utc = Timestamps.format(time.plusSeconds(offset.getTotalSeconds()), precision());
    return utc.substring(0, DATE_LENGTH)
        + between
        + utc.substring(DATE_LENGTH + 1, utc.length() - 1)
        + zone;
  }

  private Instant parse(String time) {
    if (between == null) {
      return Instant.ofEpochSecond(Long.parseLong(time.substring(0, SECONDS_DIGITS)))
          .plus(Long.parseLong("0" + time.substring(SECONDS_DIGITS)), precision());
    }
    String utc = time.substring(0, time.length() - zone.length()).replace(' ', 'T') + 'Z';
    return Timestamps.parse(utc).minusSeconds(offset.getTotalSeconds());
  }

  private Instant earliest() {
    return between == null ? Instant.EPOCH : Timestamps.MIN.minusSeconds(offset.getTotalSeconds());
  }

  private Instant latest() {
    return between == null ? LAST_COUNTED : Timestamps.MAX.minusSeconds(offset.getTotalSeconds());
  }

  private static InvalidInputException refused(String example, String problem) {
    return new InvalidInputException(
        "TableLayout: the report key " + example + " " + problem, null);
  }
}
