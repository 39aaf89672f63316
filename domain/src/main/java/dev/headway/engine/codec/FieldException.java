package dev.headway.engine.codec;

import static java.util.Objects.requireNonNull;

/** A failure that gathers the path of its field as it passes up through the containers. */
final class FieldException extends IllegalArgumentException {
  private final String path;
  private final String problem;

  private FieldException(String path, String problem, Throwable cause) {
    super("field '" + path + "': " + problem, cause);
    this.path = path;
    this.problem = problem;
  }

  /** Returns the refusal of the field at {@code path}, which is empty for the whole state. */
  static IllegalArgumentException refusal(String path, String problem) {
    IllegalArgumentException cause = new IllegalArgumentException(problem);
    return path.isEmpty() ? cause : new FieldException(path, problem, cause);
  }

  /** Returns {@code failure} as seen from outside {@code step}: a name, or an index in brackets. */
  static FieldException at(String step, RuntimeException failure) {
    if (failure instanceof FieldException inner) {
      String path = step + (inner.path.startsWith("[") ? "" : ".") + inner.path;
      return new FieldException(path, inner.problem, requireNonNull(inner.getCause()));
    }
    return new FieldException(step, String.valueOf(failure.getMessage()), failure);
  }
}
