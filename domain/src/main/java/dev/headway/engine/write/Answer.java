package dev.headway.engine.write;

import java.util.function.Supplier;

/**
 * How a call ends.
 *
 * @param call the call
 * @param result returns or throws what its caller gets
 * @param <R> what that is
 */
public record Answer<R>(Call<R> call, Supplier<R> result) {
  /** Returns the answer that throws {@code error}. */
  public static <R> Answer<R> error(Call<R> call, RuntimeException error) {
    return new Answer<>(
        call,
        () -> {
          throw error;
        });
  }

  /** Wakes the caller. */
  public void deliver() {
    call.answer().complete(result);
  }
}
