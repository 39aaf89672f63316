package dev.headway.chatmemory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;

/** Short, URL-safe digests. They are stored, so their input must never change its form. */
final class Digests {
  private static final int BYTES = 18;

  private Digests() {}

  static String of(Value value) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      feed(digest, value);
      return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(digest.digest(), BYTES));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this Java runtime lacks SHA-256, which all must have", e);
    }
  }

  /** Each part has its kind and its length before it, so no two values give the same input. */
  private static void feed(MessageDigest digest, Value value) {
    if (value instanceof Attributes map) {
      start(digest, 'M', map.size());
      map.forEach(
          (name, each) -> {
            feed(digest, 'S', name.getBytes(UTF_8));
            feed(digest, each);
          });
    } else if (value instanceof Value.ListOf list) {
      start(digest, 'L', list.values().size());
      list.values().forEach(each -> feed(digest, each));
    } else if (value instanceof Value.Text text) {
      feed(digest, 'S', text.value().getBytes(UTF_8));
    } else if (value instanceof Value.Bytes bytes) {
      feed(digest, 'B', bytes.value());
    } else if (value instanceof Value.Num number) {
      feed(digest, 'N', number.value().toPlainString().getBytes(UTF_8));
    } else if (value instanceof Value.Bool flag) {
      start(digest, '?', flag.value() ? 1 : 0);
    } else if (value instanceof Value.Null) {
      start(digest, '0', 0);
    } else {
      throw new IllegalArgumentException("a stored message has no sets; store a list");
    }
  }

  private static void feed(MessageDigest digest, char kind, byte[] bytes) {
    start(digest, kind, bytes.length);
    digest.update(bytes);
  }

  private static void start(MessageDigest digest, char kind, int length) {
    digest.update(ByteBuffer.allocate(6).putChar(kind).putInt(length).array());
  }
}
