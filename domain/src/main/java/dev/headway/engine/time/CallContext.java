package dev.headway.engine.time;

import dev.headway.errors.CallAbortedException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a caller's thread knew when it made a call, such as its trace.
 *
 * @param wrapper the user's way to put that on another thread; null if there is none
 */
public record CallContext(@Nullable UnaryOperator<Runnable> wrapper) {
  public static final CallContext NONE = new CallContext(null);

  private static final System.Logger LOG = System.getLogger(CallContext.class.getName());
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  /**
   * Runs {@code work} once, in this context. A wrapper that fails changes nothing of its result
   * (rule 12).
   */
  public <T extends @Nullable Object> T call(Supplier<T> work) {
    if (wrapper == null) {
      return work.get();
    }
    FutureTask<T> once = new FutureTask<>(work::get);
    try {
      wrapper.apply(once).run();
    } catch (Throwable e) {
      LOG.log(
          WARNED.getAndSet(true) ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
          "The context wrapper threw",
          e);
    }
    once.run();
    try {
      return once.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException unchecked
          ? unchecked
          : new UndeclaredThrowableException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CallAbortedException(
          "the thread was interrupted while a context wrapper ran its task elsewhere", e);
    }
  }

  /** Like {@link #call}. */
  public void run(Runnable work) {
    call(
        () -> {
          work.run();
          return true;
        });
  }
}
