package dev.headway.engine.queue;

import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of a write, which can be cancelled only while that keeps the write from being applied.
 */
final class WriteFuture<R> extends CompletableFuture<R> {
  /**
   * Dropped with the result, so that a future which its caller keeps holds no queue and no state.
   */
  private volatile @Nullable BooleanSupplier withdraw;

  WriteFuture(BooleanSupplier withdraw) {
    this.withdraw = withdraw;
  }

  @Override
  public boolean cancel(boolean interrupt) {
    BooleanSupplier attempt = withdraw;
    return (attempt != null && attempt.getAsBoolean()) ? super.cancel(interrupt) : isCancelled();
  }

  /**
   * The write has {@code ended} before its continuations run, so that they may close the instance.
   */
  void complete(Supplier<R> source, Runnable ended) {
    withdraw = null;
    R result;
    try {
      try {
        result = source.get();
      } finally {
        ended.run();
      }
    } catch (Throwable e) {
      completeExceptionally(e);
      return;
    }
    complete(result);
  }
}
