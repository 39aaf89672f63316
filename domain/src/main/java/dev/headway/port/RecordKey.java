package dev.headway.port;

import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Names;
import dev.headway.internal.scalars.Utf8;
import java.util.Comparator;

/**
 * Names something that has a head. A type holds no {@code #}, so type and id joined by one are
 * unique whatever the id holds.
 *
 * @param kind what it is
 * @param type at most 128 bytes, case-sensitive
 * @param id at most 1,024 bytes, case-sensitive
 * @param name an artifact's name; otherwise empty
 */
public record RecordKey(Kind kind, String type, String id, String name)
    implements Comparable<RecordKey> {
  /** The type of every conversation and artifact, which no numbered record may have. */
  public static final String CONVERSATION_TYPE = "CONVERSATION";

  private static final int MAX_TYPE_BYTES = 128;
  private static final int MAX_ID_BYTES = 1024;

  /** The id is part of a sort key, which has 1,024 bytes in all. */
  private static final int MAX_CONVERSATION_ID_BYTES = 768;

  private static final int MAX_NAME_BYTES = 128;
  private static final Comparator<RecordKey> ORDER =
      Comparator.comparing(RecordKey::kind)
          .thenComparing(RecordKey::type)
          .thenComparing(RecordKey::id, Utf8.ORDER)
          .thenComparing(RecordKey::name, Utf8.ORDER);

  /** What a key can name. */
  public enum Kind {
    /** A numbered record. */
    RECORD,
    /** A timeline. Its head, if it has one, is its current state. */
    TIMELINE,
    /** A conversation. Its state is a {@link Summary}, and its versions are stateless receipts. */
    CONVERSATION,
    /** A numbered record inside a conversation. */
    ARTIFACT
  }

  /** Checks every part. */
  public RecordKey {
    boolean inConversation = kind == Kind.CONVERSATION || kind == Kind.ARTIFACT;
    Names.check(
        checkType(kind, type), "id", id, inConversation ? MAX_CONVERSATION_ID_BYTES : MAX_ID_BYTES);
    if (kind == Kind.ARTIFACT) {
      Names.check(type + '#' + id, "artifact name", name, MAX_NAME_BYTES);
    }
  }

  /** Names a numbered record. */
  public RecordKey(String type, String id) {
    this(Kind.RECORD, type, id, "");
  }

  /** Names a conversation. */
  public static RecordKey conversation(String id) {
    return new RecordKey(Kind.CONVERSATION, CONVERSATION_TYPE, id, "");
  }

  /**
   * Returns {@code type}, or throws {@link InvalidInputException} if it cannot name such a type.
   */
  public static String checkType(Kind kind, String type) {
    if (Names.check("Headway", "type name", type, MAX_TYPE_BYTES).indexOf('#') >= 0) {
      throw new InvalidInputException(
          type + ": a type name cannot hold '#', which separates it from the id", null);
    }
    if (kind == Kind.RECORD && type.equals(CONVERSATION_TYPE)) {
      throw new InvalidInputException(
          type + ": conversations have this type name; choose another", null);
    }
    return type;
  }

  /** Names an artifact of this conversation. */
  public RecordKey artifact(String artifactName) {
    return new RecordKey(Kind.ARTIFACT, type, id, artifactName);
  }

  /** Orders by kind, so that a conversation comes before its artifacts; then by the other parts. */
  @Override
  public int compareTo(RecordKey other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return type + '#' + id + (name.isEmpty() ? "" : " artifact " + name);
  }
}
