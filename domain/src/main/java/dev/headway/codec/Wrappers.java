package dev.headway.codec;

import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows the names of fields through codecs that wrap each other. */
final class Wrappers {
  private Wrappers() {}

  /** Refuses a path that the codec is known not to write. */
  static void checkWritten(Codec<?> codec, FieldPath path) {
    if (!mayWrite(codec, path.steps())) {
      throw new InvalidInputException(
          "the wrapped codec writes no field '%s'. Check its spelling; around another rename, use the names that it writes"
              .formatted(path),
          null);
    }
  }

  static boolean mayWrite(Codec<?> codec, List<String> path) {
    if (codec instanceof RenamingCodec<?> renaming) {
      List<String> inside = renaming.pathInside(path);
      return inside != null && mayWrite(renaming.codec(), inside);
    }
    Codec<?> wrapped = wrapped(codec);
    return wrapped == null ? codec.rules().mayWrite(path) : mayWrite(wrapped, path);
  }

  /** Gives each renamed field the name that is written, whichever wrapper renames its parent. */
  static Attributes namedAsWritten(Codec<?> codec, Attributes state) {
    if (codec instanceof RenamingCodec<?> renaming) {
      Codec<?> inner = renaming.codec();
      return renaming.asWritten(
          renames(inner) ? namedAsWritten(inner, renaming.asRead(state)) : state);
    }
    Codec<?> wrapped = wrapped(codec);
    return wrapped == null ? state : namedAsWritten(wrapped, state);
  }

  private static boolean renames(@Nullable Codec<?> codec) {
    return codec != null && (codec instanceof RenamingCodec || renames(wrapped(codec)));
  }

  private static @Nullable Codec<?> wrapped(Codec<?> codec) {
    if (codec instanceof DeclaringCodec<?> declaring) {
      return declaring.codec();
    }
    return codec instanceof UpcastingCodec<?> upcasting ? upcasting.current() : null;
  }
}
