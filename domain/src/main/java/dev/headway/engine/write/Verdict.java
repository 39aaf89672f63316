package dev.headway.engine.write;

import dev.headway.errors.HeadwayException;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a {@link Change} decided.
 *
 * @param effects one for each record; or none, if a request id is to stay unanswered
 * @param answer returns or throws the caller's result, once the verdict stands
 * @param <R> what the caller gets
 */
public record Verdict<R>(List<Effect> effects, Supplier<R> answer) {
  /** Returns a verdict on one record. */
  public static <R> Verdict<R> of(Effect effect, Supplier<R> answer) {
    return new Verdict<>(List.of(effect), answer);
  }

  /** Returns a verdict that leaves no trace and throws {@code failure}. */
  public static <R> Verdict<R> failure(HeadwayException failure) {
    return new Verdict<>(
        List.of(),
        () -> {
          throw failure;
        });
  }
}
