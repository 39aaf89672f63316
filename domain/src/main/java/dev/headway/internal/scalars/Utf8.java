package dev.headway.internal.scalars;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;

/** Text as DynamoDB measures it. */
public final class Utf8 {
  /** Orders text by its UTF-8 bytes, as DynamoDB does and {@link String#compareTo} does not. */
  public static final Comparator<String> ORDER =
      (left, right) -> Arrays.compareUnsigned(left.getBytes(UTF_8), right.getBytes(UTF_8));

  private Utf8() {}

  /**
   * Returns the length of {@code text} in UTF-8.
   *
   * @throws IllegalArgumentException if it holds a lone surrogate, which would be stored as "?"
   */
  public static long length(String text) {
    long bytes = text.length();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < 0x80) {
        continue;
      }
      bytes += c < 0x800 ? 1 : 2;
      if (Character.isSurrogate(c)) {
        if (Character.isBmpCodePoint(text.codePointAt(i))) {
          throw new IllegalArgumentException(
              "the text holds half of a character (a lone surrogate) at index " + i);
        }
        i++;
      }
    }
    return bytes;
  }
}
