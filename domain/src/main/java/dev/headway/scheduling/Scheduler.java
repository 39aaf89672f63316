package dev.headway.scheduling;

import java.util.concurrent.CompletableFuture;

/**
 * Everything that the library does with threads and elapsed time. It blocks nowhere but in {@link
 * #await} and in a port, so a simulated scheduler and store decide every interleaving.
 */
public interface Scheduler {
  /** Returns a time in nanoseconds that never goes back; only differences have a meaning. */
  long nanoTime();

  /** Runs the library's own work, which may block on the store, on some other thread. */
  void execute(Runnable task);

  /** Like {@link #execute}, for work that has not begun, and so lets all that has go first. */
  default void executeLast(Runnable task) {
    execute(task);
  }

  /** Runs users' code on this thread, which other tasks must not have to wait for if it blocks. */
  default void runUsersCode(Runnable code) {
    code.run();
  }

  /** Completes a user's future on some other thread, where blocking delays nothing else. */
  void deliver(Runnable task);

  /** Runs a task that never blocks after a delay, and returns what cancels it. */
  Runnable schedule(Runnable task, long delayNanos);

  /**
   * Waits until {@code event} is done or the time is up.
   *
   * @return whether it is done
   * @throws InterruptedException if the thread is interrupted while it waits
   */
  boolean await(CompletableFuture<?> event, long nanos) throws InterruptedException;
}
