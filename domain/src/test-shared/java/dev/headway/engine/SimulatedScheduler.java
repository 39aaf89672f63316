package dev.headway.engine;

import dev.headway.scheduling.Scheduler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.random.RandomGenerator;

/**
 * Runs any number of tasks on simulated time, one at a time. A task that waits keeps its thread and
 * passes the baton to whatever is due next, so a seed decides every interleaving.
 */
public final class SimulatedScheduler implements Scheduler {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "simulated");
            thread.setDaemon(true);
            return thread;
          });

  /** A task to start, or a waiting one to resume. */
  private static final class Due {
    final long time;
    final long order;
    final Runnable task;
    final Semaphore waiter;
    boolean cancelled;

    Due(long time, long order, Runnable task, Semaphore waiter) {
      this.time = time;
      this.order = order;
      this.task = task;
      this.waiter = waiter;
    }
  }

  private final Queue<Due> agenda =
      new PriorityQueue<>(
          Comparator.<Due>comparingLong(due -> due.time).thenComparingLong(due -> due.order));
  private final RandomGenerator random;
  private final List<Throwable> uncaught = new ArrayList<>();
  private long now;
  private long order;

  public SimulatedScheduler(RandomGenerator random) {
    this.random = random;
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public void execute(Runnable task) {
    add(random.nextInt(200_000), task, null);
  }

  @Override
  public void deliver(Runnable task) {
    execute(task);
  }

  @Override
  public Runnable schedule(Runnable task, long delayNanos) {
    Due due = add(delayNanos, task, null);
    return () -> due.cancelled = true;
  }

  @Override
  public boolean await(CompletableFuture<?> event, long nanos) {
    if (event.isDone()) {
      return true;
    }
    Semaphore baton = new Semaphore(0);
    List<Due> wakers =
        new ArrayList<>(List.of(add(Math.min(nanos, Long.MAX_VALUE / 4), null, baton)));
    var unused =
        event.whenComplete(
            (result, failure) -> {
              if (!wakers.isEmpty()) {
                wakers.add(add(random.nextInt(100_000), null, baton));
              }
            });
    Due next = next();
    if (next.waiter != null) {
      next.waiter.release();
    } else {
      THREADS.execute(() -> runFrom(next));
    }
    baton.acquireUninterruptibly();
    wakers.forEach(waker -> waker.cancelled = true);
    wakers.clear();
    return event.isDone();
  }

  public void sleep(long nanos) {
    await(new CompletableFuture<>(), nanos);
  }

  /** Returns how many tasks, timers and waits are still to come. */
  public long pending() {
    return agenda.stream().filter(due -> !due.cancelled).count();
  }

  /** Returns what tasks threw. The library's never should. */
  public List<Throwable> uncaught() {
    return uncaught;
  }

  /** Runs tasks on this thread until a waiting one is due. */
  private void runFrom(Due first) {
    Due due = first;
    for (; due.task != null; due = next()) {
      try {
        due.task.run();
      } catch (RuntimeException | Error e) {
        uncaught.add(e);
      }
    }
    due.waiter.release();
  }

  /** There always is one, since the thread that drives the world is waiting. */
  private Due next() {
    Due due = agenda.remove();
    while (due.cancelled) {
      due = agenda.remove();
    }
    now = Math.max(now, due.time);
    return due;
  }

  private Due add(long delay, Runnable task, Semaphore waiter) {
    Due due = new Due(now + Math.max(0, delay), order++, task, waiter);
    agenda.add(due);
    return due;
  }
}
