package dev.headway.engine.threads;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** The default scheduler: daemon threads that start on demand and end when idle. */
public final class DaemonThreads implements Scheduler, AutoCloseable {
  private static final int IDLE_SECONDS = 30;
  private static final Duration CONTINUATIONS_AT_CLOSE = Duration.ofSeconds(2);

  private final WorkerPool workers;
  private final WorkerPool deliverers;
  private final ScheduledThreadPoolExecutor timer;

  /** Creates a scheduler that runs {@code maxThreads} tasks at once, and as many for futures. */
  public DaemonThreads(int maxThreads) {
    workers = new WorkerPool(maxThreads, named("worker"), task -> {}, this::schedule);
    // An answer that races with close still reaches its future.
    ThreadFactory futures = named("future");
    deliverers =
        new WorkerPool(
            maxThreads, futures, task -> futures.newThread(task).start(), this::schedule);
    timer = new ScheduledThreadPoolExecutor(1, named("timer"), (task, closed) -> {});
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_SECONDS, SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public void execute(Runnable task) {
    workers.execute(task, true);
  }

  @Override
  public void executeLast(Runnable task) {
    workers.execute(task, false);
  }

  @Override
  public void runUsersCode(Runnable code) {
    WorkerPool.runUsersCode(code);
  }

  @Override
  public void deliver(Runnable task) {
    deliverers.execute(() -> runUsersCode(task), true);
  }

  @Override
  public Runnable schedule(Runnable task, long delayNanos) {
    Future<?> scheduled = timer.schedule(task, delayNanos, NANOSECONDS);
    return () -> scheduled.cancel(false);
  }

  @Override
  public boolean await(CompletableFuture<?> event, long nanos) throws InterruptedException {
    if (!event.isDone()) {
      WorkerPool.beforeWait();
    }
    try {
      event.get(nanos, NANOSECONDS);
      return true;
    } catch (ExecutionException failed) {
      return true;
    } catch (TimeoutException late) {
      return false;
    }
  }

  /** Interrupts the workers, and waits a while for the continuations of futures. */
  @Override
  public void close() {
    timer.shutdownNow();
    workers.shutdownNow();
    deliverers.shutdown(CONTINUATIONS_AT_CLOSE);
  }

  private static ThreadFactory named(String role) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      // Inheritable thread-locals would hand one caller's security context to others' functions.
      Thread thread =
          new Thread(null, task, "headway-" + role + "-" + count.incrementAndGet(), 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }
}
