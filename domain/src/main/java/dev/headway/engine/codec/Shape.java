package dev.headway.engine.codec;

import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import org.jspecify.annotations.Nullable;

/** How one Java type is stored. Failures are {@link IllegalArgumentException}s. */
interface Shape extends FieldRules {
  /** Encodes a value that lies inside {@code depth} lists and maps. */
  Value encode(Object value, int depth, SizeBudget budget);

  Object decode(Value value);

  /** Returns what a stored null stands for. */
  default @Nullable Object ofNull() {
    return null;
  }

  /** Returns what a field stands for that the item lacks. */
  default @Nullable Object ofMissing() {
    return ofNull();
  }

  /** Returns whether a null field can be left out and still come back. */
  default boolean omitsNull() {
    return true;
  }

  default Value encodeNullable(@Nullable Object value, int depth, SizeBudget budget) {
    return value == null ? Value.Null.INSTANCE : encode(value, depth, budget);
  }

  default @Nullable Object decodeNullable(Value value) {
    return value instanceof Value.Null ? ofNull() : decode(value);
  }

  /** Steps into a container. Checked on the way down, so a cycle is an error and no overflow. */
  static int deeper(int depth) {
    if (depth >= Value.MAX_DEPTH) {
      throw new IllegalArgumentException("nested more than " + Value.MAX_DEPTH + " levels deep");
    }
    return depth + 1;
  }

  static <V extends Value> V expect(Class<V> type, Value value) {
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException(
          "stored as "
              + value.getClass().getSimpleName()
              + ", where "
              + type.getSimpleName()
              + " is expected");
    }
    return type.cast(value);
  }
}
