package dev.headway.internal.encoding;

import dev.headway.state.Attributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;

/**
 * SHA-256 of attributes: equal attributes give equal digests, on every adapter and release. Scale
 * does not count.
 */
public final class Digest {
  private Digest() {}

  /** Returns the first {@code length} bytes of the digest. */
  public static byte[] of(Attributes attributes, int length) {
    BinaryWriter writer = new BinaryWriter();
    writer.attributes(attributes.normalised());
    try {
      return Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(writer.toBytes()), length);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  /** Returns the first 128 bits of the digest as 22 URL-safe characters. */
  public static String text(Attributes attributes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(of(attributes, 16));
  }
}
