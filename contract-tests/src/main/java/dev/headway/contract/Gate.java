package dev.headway.contract;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Holds a thread at a known point, so that a race is staged and not hoped for. */
public final class Gate {
  private static final int PATIENCE_SECONDS = 30;

  private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
  private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

  /** Creates a closed gate. */
  public Gate() {}

  /** Waits here until the gate is opened, and then returns what {@code beyond} gives. */
  public <T> T pass(Supplier<T> beyond) {
    reached.complete(true);
    opened.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    return beyond.get();
  }

  /** Waits here until the gate is opened, and then makes the call. It is an {@link Interceptor}. */
  public <R> R hold(PortRequest<?, R> call) {
    return pass(() -> call).proceed();
  }

  /** Waits until a thread is at the gate. */
  public void awaitArrival() {
    reached.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
  }

  /** Lets all threads through, now and later. */
  public void open() {
    opened.complete(true);
  }
}
