package dev.headway.chatmemory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.errors.InvalidInputException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names one owner's chat memory. Two owners with the same id have two memories.
 *
 * @param owner whose it is; take it from the authenticated user, never from the request
 * @param id chosen by the application or its user, such as {@code default}
 */
public record MemoryKey(String owner, String id) {
  static final String CONVERSATION_PREFIX = "memory-";

  private static final Pattern CONVERSATION_ID =
      Pattern.compile(CONVERSATION_PREFIX + "[\\w-]{24}-\\d+");
  private static final int MAX_BYTES = 1024;

  /**
   * Checks both parts.
   *
   * @throws InvalidInputException if one is null, blank, malformed or over 1,024 bytes, or if the
   *     id is that of a memory's conversation
   */
  public MemoryKey {
    check("owner", owner);
    check("id", id);
    if (CONVERSATION_ID.matcher(id).matches()) {
      throw new InvalidInputException(
          "chat memory: "
              + id
              + " is a conversation's id, not a memory's; get that from transcripts().keyOf(conversation)",
          null);
    }
  }

  private static void check(String part, @Nullable String text) {
    if (text == null || text.isBlank()) {
      throw new InvalidInputException(
          "chat memory: the " + part + " is missing; name one for each call", null);
    }
    if (!UTF_8.newEncoder().canEncode(text) || text.getBytes(UTF_8).length > MAX_BYTES) {
      throw new InvalidInputException(
          "chat memory: the "
              + part
              + " must be well-formed text of at most "
              + MAX_BYTES
              + " bytes",
          null);
    }
  }
}
