package dev.headway.springai;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.errors.InvalidInputException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Carries an owner in the one string that Spring AI hands from thread to thread. Applications often
 * take that string from a request, so without a signature a user could name any owner.
 */
final class SignedIds {
  private static final String PREFIX = "headway-signed:";
  private static final String ALGORITHM = "HmacSHA256";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec secret;

  SignedIds() {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    secret = new SecretKeySpec(bytes, ALGORITHM);
  }

  String sign(MemoryKey key) {
    String body = key.owner().length() + ":" + key.owner() + key.id();
    return PREFIX + signature(body) + ":" + body;
  }

  /** Returns the memory that a signed id names; empty if the id is a plain one. */
  Optional<MemoryKey> verify(String id) {
    if (!id.startsWith(PREFIX)) {
      return Optional.empty();
    }
    String[] parts = id.substring(PREFIX.length()).split(":", 3);
    if (parts.length < 3
        || !MessageDigest.isEqual(
            parts[0].getBytes(UTF_8), signature(parts[1] + ":" + parts[2]).getBytes(UTF_8))) {
      throw new InvalidInputException(
          "chat memory: this memory has not signed the conversation id; get one from its conversationId(owner, id)",
          null);
    }
    int ownerLength = Integer.parseInt(parts[1]);
    return Optional.of(
        new MemoryKey(parts[2].substring(0, ownerLength), parts[2].substring(ownerLength)));
  }

  private String signature(String body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(secret);
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString(mac.doFinal(body.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(
          "this Java runtime lacks " + ALGORITHM + ", which all must have", e);
    }
  }
}
