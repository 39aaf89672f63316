package dev.headway.engine.write;

import dev.headway.errors.FunctionFailedException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls users' functions. */
public final class Functions {
  private Functions() {}

  /**
   * Returns what {@code function} returns; whatever goes wrong is a {@link
   * FunctionFailedException}.
   */
  public static <A, R> R apply(
      Object subject, Function<? super A, ? extends @Nullable R> function, A argument) {
    R result;
    try {
      result = function.apply(argument);
    } catch (Throwable e) {
      throw new FunctionFailedException(
          subject + ": the function threw " + e + "; nothing was written", e);
    }
    if (result == null) {
      throw new FunctionFailedException(
          subject + ": the function returned null; nothing was written", null);
    }
    return result;
  }
}
