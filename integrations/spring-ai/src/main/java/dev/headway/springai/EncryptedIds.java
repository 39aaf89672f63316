package dev.headway.springai;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.errors.InvalidInputException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Carries an owner in the one string that Spring AI hands from thread to thread. Applications often
 * take that string from a request, and traces show it, so it must be neither made up nor read.
 */
final class EncryptedIds {
  private static final String PREFIX = "headway-owner:";
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec secret = new SecretKeySpec(random(KEY_BYTES), "AES");

  String seal(MemoryKey key) {
    byte[] nonce = random(NONCE_BYTES);
    byte[] body = (key.owner().length() + ":" + key.owner() + key.id()).getBytes(UTF_8);
    try {
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(body);
      return PREFIX
          + Base64.getUrlEncoder()
              .encodeToString(
                  ByteBuffer.allocate(nonce.length + sealed.length).put(nonce).put(sealed).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java runtime lacks AES-GCM, which all must have", e);
    }
  }

  /** Returns the memory that a sealed id names; empty if the id is a plain one. */
  Optional<MemoryKey> open(String id) {
    if (!id.startsWith(PREFIX)) {
      return Optional.empty();
    }
    String[] parts;
    try {
      byte[] all = Base64.getUrlDecoder().decode(id.substring(PREFIX.length()));
      byte[] sealed =
          Arrays.copyOfRange(all, NONCE_BYTES, Math.max(all.length, NONCE_BYTES + TAG_BYTES));
      parts =
          new String(
                  cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(all, NONCE_BYTES)).doFinal(sealed),
                  UTF_8)
              .split(":", 2);
    } catch (GeneralSecurityException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new InvalidInputException(
          "chat memory: this memory has not made the conversation id; get one from its conversationId(owner, id)",
          e);
    }
    int ownerLength = Integer.parseInt(parts[0]);
    return Optional.of(
        new MemoryKey(parts[1].substring(0, ownerLength), parts[1].substring(ownerLength)));
  }

  private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, secret, new GCMParameterSpec(Byte.SIZE * TAG_BYTES, nonce));
    return cipher;
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
