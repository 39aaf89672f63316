package dev.headway.engine.conversations;

import dev.headway.conversations.ConversationOptions;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Functions;
import dev.headway.internal.scalars.Utf8;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a conversation's preview on its most recent message. */
record Previews<M>(ConversationOptions<M> options) {
  private static final int MAX_CHARACTERS = 100;
  private static final int MAX_BYTES = 400;

  /** A character as a reader sees it: with its accents, or a whole emoji sequence. */
  private static final Pattern CHARACTER = Pattern.compile("\\X");

  private static final List<String> TEXT_FIELDS =
      List.of("text", "content", "body", "message", "value");

  private static final List<String> PART_FIELDS = List.of("parts", "content", "contents", "blocks");

  /** Returns the summary without a preview whose message has expired. */
  static Summary unexpired(Summary summary, Timing timing) {
    return summary.map(Summary.PREVIEW).get("expires") instanceof Value.Num expiry
            && timing.hasExpired(expiry.value().longValue())
        ? summary.with(Summary.PREVIEW, null)
        : summary;
  }

  static String text(Summary summary) {
    return summary.map(Summary.PREVIEW).get("text") instanceof Value.Text text ? text.value() : "";
  }

  /** Returns whether the summary has text of that message. */
  static boolean shows(Summary summary, long number) {
    return isOf(summary, number) && !text(summary).isEmpty();
  }

  private static boolean isOf(Summary summary, long number) {
    return Value.Num.of(number).equals(summary.map(Summary.PREVIEW).get("number"));
  }

  /** Returns what the inbox would show of a message. */
  String of(RecordKey key, CheckedCodec.Encoded<M> message) {
    String text =
        options.preview().isPresent()
            ? Functions.apply(key + " preview", options.preview().get(), message.value())
            : textField(message.attributes()).orElseGet(() -> textOfParts(message.attributes()));
    // Half a character, as a caller's own cut may leave, is dropped.
    String start =
        text.codePoints()
            .limit(2L * MAX_BYTES)
            .filter(point -> Character.getType(point) != Character.SURROGATE)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
    Matcher characters = CHARACTER.matcher(start);
    int end = 0;
    long bytes = 0;
    for (int count = 0; count < MAX_CHARACTERS && characters.find(); count++) {
      bytes += Utf8.length(characters.group());
      if (bytes > MAX_BYTES) {
        break;
      }
      end = characters.end();
    }
    return start.substring(0, end);
  }

  /**
   * Shows a new message, unless it is unfinished, or the one shown is more recent and not just from
   * a bad clock.
   */
  Summary posted(Summary summary, StoredMessage message, String text) {
    Attributes shown = summary.map(Summary.PREVIEW);
    Instant at = shown.size() == 0 ? message.time() : Instant.ofEpochMilli(shown.number("time"));
    return !message.isFinished()
            || (at.isAfter(message.time())
                && !TimeLimits.isTooFarAhead(at, message.time(), options.maxSkew()))
        ? summary
        : show(summary, message, text);
  }

  /**
   * Follows an edit or an erase of the message that is shown, and the end of a stream that is later
   * than that.
   */
  Summary revised(Summary summary, StoredMessage before, StoredMessage message, String text) {
    Attributes shown = summary.map(Summary.PREVIEW);
    boolean ends = !before.isFinished() && message.isFinished() && message.content() != null;
    return isOf(summary, message.number())
            || (ends && (shown.size() == 0 || shown.number("number") < message.number()))
        ? show(summary, message, text)
        : summary;
  }

  static Summary show(Summary summary, StoredMessage message, String text) {
    return summary.with(
        Summary.PREVIEW,
        Attributes.builder(3)
            .put("number", message.number())
            .put("text", text)
            .put("time", message.time().toEpochMilli())
            .build()
            .with("expires", message.expiresAt() == 0 ? null : Value.Num.of(message.expiresAt())));
  }

  private static Optional<String> textField(Attributes fields) {
    return TEXT_FIELDS.stream()
        .map(fields::get)
        .filter(Value.Text.class::isInstance)
        .map(field -> ((Value.Text) field).value())
        .findFirst();
  }

  private static String textOfParts(Attributes message) {
    return PART_FIELDS.stream()
        .map(message::get)
        .flatMap(
            field ->
                field instanceof Value.ListOf parts
                    ? parts.values().stream()
                    : Stream.ofNullable(field))
        .flatMap(part -> textOfPart(part).stream())
        .filter(text -> !text.isBlank())
        .limit(MAX_CHARACTERS)
        .map(text -> text.substring(0, Math.min(text.length(), 4 * MAX_BYTES)))
        .collect(Collectors.joining(" "));
  }

  /**
   * A part that names its type counts only if that is a text, and so not an image, a tool's result
   * or the model's reasoning.
   */
  private static Optional<String> textOfPart(Value part) {
    if (!(part instanceof Attributes fields)) {
      return part instanceof Value.Text text ? Optional.of(text.value()) : Optional.empty();
    }
    Value type = fields.get("@type") != null ? fields.get("@type") : fields.get("type");
    return type instanceof Value.Text name
        ? textField(fields).filter(any -> name.value().toLowerCase(Locale.ROOT).contains("text"))
        : textField(fields.without(field -> !field.equals("text")));
  }
}
