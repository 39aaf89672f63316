package dev.headway.state;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a {@link Codec} declares about one place in its stored states. Applications declare through
 * {@link Id}, {@link Retired} and {@code Codecs}; a codec that wraps another passes the rules on.
 */
public interface FieldRules {
  /** Declares nothing, at any depth. */
  FieldRules NONE = new FieldRules() {};

  /** Returns the rules for a field or a key of {@code parent}, which is stored in this place. */
  default FieldRules field(Attributes parent, String name) {
    return NONE;
  }

  /** Returns the rules for the elements of a list or a set that is stored in this place. */
  default FieldRules element() {
    return NONE;
  }

  /** Returns the fields that together tell {@code value} from others. */
  default Set<String> ids(Attributes value) {
    return Set.of();
  }

  /** Returns the fields of {@code value} that are no longer written. */
  default Set<String> retired(Attributes value) {
    return Set.of();
  }

  /** Returns what the application's type calls a stored field. */
  default String nameInType(String storedName) {
    return storedName;
  }

  /** Returns the Java type of a stored field, if the codec knows it. */
  default Optional<Class<?>> javaType(String storedName) {
    return Optional.empty();
  }

  /**
   * Returns false if the codec is known to write nothing at a path from here. The path has no steps
   * for lists, and {@code *} stands for any name.
   */
  default boolean mayWrite(List<String> path) {
    return true;
  }
}
