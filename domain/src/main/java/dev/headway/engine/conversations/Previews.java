package dev.headway.engine.conversations;

import dev.headway.conversations.ConversationOptions;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.write.Functions;
import dev.headway.internal.scalars.Utf8;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps a conversation's preview on its most recent message. */
record Previews<M>(ConversationOptions<M> options) {
  private static final int MAX_CHARACTERS = 100;
  private static final int MAX_BYTES = 400;

  /** A character as a reader sees it: with its accents, or a whole emoji sequence. */
  private static final Pattern CHARACTER = Pattern.compile("\\X");

  private static final List<String> TEXT_FIELDS =
      List.of("text", "content", "body", "message", "value");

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
            : TEXT_FIELDS.stream()
                .map(message.attributes()::get)
                .filter(Value.Text.class::isInstance)
                .map(field -> ((Value.Text) field).value())
                .findFirst()
                .orElse("");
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

  /** Shows a new message, unless the one shown is more recent and not just from a bad clock. */
  Summary posted(Summary summary, StoredMessage message, String text) {
    Attributes shown = summary.map(Summary.PREVIEW);
    Instant at = shown.size() == 0 ? message.time() : Instant.ofEpochMilli(shown.number("time"));
    return at.isAfter(message.time())
            && !TimeLimits.isTooFarAhead(at, message.time(), options.maxSkew())
        ? summary
        : show(summary, message, text);
  }

  /** Follows an edit or an erase of the message that is shown. */
  Summary revised(Summary summary, StoredMessage message, String text) {
    return isOf(summary, message.number()) ? show(summary, message, text) : summary;
  }

  private static Summary show(Summary summary, StoredMessage message, String text) {
    return summary.with(
        Summary.PREVIEW,
        Attributes.builder(3)
            .put("number", message.number())
            .put("text", text)
            .put("time", message.time().toEpochMilli())
            .build());
  }
}
