package dev.headway.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.util.List;
import java.util.Map;

/**
 * Refuses a rename to a name that the codec does not read, which would hide the field. A codec that
 * lists its fields is asked at once. Any other is tried on the first state that has the field.
 */
final class NewNameCheck {
  /** A codec that reads the field rejects this value, or else shows it. */
  private static final Value ODD =
      new Value.ListOf(List.of(Attributes.of(Map.of("?", new Value.Text("?")))));

  private final Codec<?> codec;
  private final FieldPath path;
  private volatile boolean passed;

  NewNameCheck(Codec<?> codec, FieldPath path) {
    Wrappers.checkWritten(codec, path);
    this.codec = codec;
    this.path = path;
    boolean listsFields = !Wrappers.mayWrite(codec, new FieldPath(path.parents(), "").steps());
    this.passed = listsFields;
  }

  /** Checks a state that the codec can decode, and that has the field under its new name. */
  void accept(Attributes state) {
    if (passed) {
      return;
    }
    String name = path.name();
    Attributes odd =
        path.editParents(state, map -> map.get(name) == null ? map : map.with(name, ODD));
    if (odd.equals(state)) {
      return;
    }
    if (readsAlike(codec, state, odd)) {
      throw new IllegalArgumentException(
          "a field is renamed to '%s', which the codec does not read; check its spelling"
              .formatted(path));
    }
    passed = true;
  }

  private static <T> boolean readsAlike(Codec<T> codec, Attributes one, Attributes other) {
    try {
      return codec.encode(codec.decode(one)).equals(codec.encode(codec.decode(other)));
    } catch (Throwable rejected) {
      return false;
    }
  }
}
