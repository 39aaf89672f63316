package dev.headway.internal.scalars;

import dev.headway.errors.InvalidInputException;
import org.jspecify.annotations.Nullable;

/** Checks users' text before it becomes part of a key. */
public final class Names {
  private static final int SHOWN_CHARACTERS = 40;

  private Names() {}

  /**
   * Returns {@code text} if it is whole Unicode of 1 to {@code maxBytes} bytes.
   *
   * @param subject what the text belongs to, for the message
   * @param role what the text is, such as "id"
   * @throws InvalidInputException otherwise
   */
  public static String check(Object subject, String role, @Nullable String text, int maxBytes) {
    if (text == null || text.isEmpty()) {
      throw new InvalidInputException(subject + ": the " + role + " is empty", null);
    }
    long bytes;
    try {
      bytes = Utf8.length(text);
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(subject + ": in the " + role + ", " + e.getMessage(), e);
    }
    if (bytes > maxBytes) {
      StringBuilder start = new StringBuilder();
      text.codePoints().limit(SHOWN_CHARACTERS).forEach(start::appendCodePoint);
      throw new InvalidInputException(
          "%s: the %s that starts \"%s\" is %s bytes of UTF-8; the limit is %s"
              .formatted(subject, role, start, bytes, maxBytes),
          null);
    }
    return text;
  }
}
