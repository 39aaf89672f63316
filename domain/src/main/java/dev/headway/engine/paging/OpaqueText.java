package dev.headway.engine.paging;

import dev.headway.internal.encoding.BinaryReader;
import dev.headway.internal.encoding.BinaryWriter;
import dev.headway.internal.encoding.Digest;
import dev.headway.state.Attributes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/**
 * Attributes as URL-safe text that only the same scope opens again. The check catches damage and
 * mix-ups. It is no signature, so whoever opens the text still keeps it within the scope.
 */
public final class OpaqueText {
  private static final int CHECK_BYTES = 9;
  private static final int MAX_LENGTH = 1 << 19;

  private OpaqueText() {}

  /** Returns the text for {@code content}. */
  public static String seal(String scope, Attributes content) {
    Attributes scoped = Attributes.builder(2).put("content", content).put("scope", scope).build();
    BinaryWriter writer = new BinaryWriter();
    writer.attributes(content);
    byte[] body = writer.toBytes();
    ByteBuffer all = ByteBuffer.allocate(CHECK_BYTES + body.length);
    all.put(Digest.of(scoped, CHECK_BYTES)).put(body);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(all.array());
  }

  /** Returns what was sealed, or throws {@link IllegalArgumentException}. */
  public static Attributes open(String scope, String text) {
    String sealed = text.strip();
    if (sealed.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("it is too long");
    }
    byte[] all = Base64.getUrlDecoder().decode(sealed);
    Attributes content =
        new BinaryReader(Arrays.copyOfRange(all, CHECK_BYTES, all.length)).attributes();
    if (!seal(scope, content).equals(sealed)) {
      throw new IllegalArgumentException("its check does not match");
    }
    return content;
  }
}
