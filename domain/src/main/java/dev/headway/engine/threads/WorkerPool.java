package dev.headway.engine.threads;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs at most a given number of tasks at once, and queues the others. A task that blocks in users'
 * code, or waits for another task, stops counting, so that nothing waits for its thread (rule 9).
 */
final class WorkerPool {
  /** How many tasks may have stopped counting (rule 10). */
  private static final int MAX_BLOCKED = 8192;

  /**
   * One task in this many is one that has not begun, so that busy queues cannot keep new ones out.
   */
  private static final int LAST_EVERY = 4;

  private static final int IDLE_SECONDS = 30;
  private static final long WAITING_NANOS = Duration.ofMillis(5).toNanos();

  /** Code that computes may only be waiting for a core, which another thread would not help. */
  private static final long RUNNING_NANOS = Duration.ofMillis(200).toNanos();

  private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

  private final int limit;
  private final ExecutorService threads;
  private final BiConsumer<Runnable, Long> timer;
  private final Queue<Runnable> first = new ArrayDeque<>();
  private final Queue<Runnable> last = new ArrayDeque<>();
  private final Set<Worker> counted = new HashSet<>();
  private int blocked;
  private int polls;
  private boolean checkDue;

  /**
   * Creates a pool whose threads start on demand and end when idle.
   *
   * @param afterClose takes the tasks that come too late
   * @param timer runs a task after that many nanoseconds
   */
  WorkerPool(
      int limit,
      ThreadFactory factory,
      Consumer<Runnable> afterClose,
      BiConsumer<Runnable, Long> timer) {
    this.limit = limit;
    this.timer = timer;
    this.threads =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            factory,
            (task, closed) -> afterClose.accept(task));
  }

  /** Runs a task; if it has to queue and is {@code begun}, then ahead of those that are not. */
  void execute(Runnable task, boolean begun) {
    synchronized (this) {
      (begun ? first : last).add(task);
    }
    startWorkers();
  }

  /** Runs users' code on the current thread. */
  static void runUsersCode(Runnable code) {
    Worker worker = CURRENT.get();
    if (worker == null || worker.inUsersCode) {
      code.run();
      return;
    }
    worker.enteredAt = System.nanoTime();
    worker.inUsersCode = true;
    try {
      code.run();
    } finally {
      worker.inUsersCode = false;
    }
  }

  /** Notes that the current thread is about to wait, perhaps for a task in the queue. */
  static void beforeWait() {
    Worker worker = CURRENT.get();
    if (worker != null) {
      worker.stopCounting();
    }
  }

  /**
   * Takes no more tasks, and waits that long for those that it has, unless one of them is asking.
   */
  void shutdown(Duration patience) {
    threads.shutdown();
    try {
      if (CURRENT.get() == null) {
        var unused = threads.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Drops the queued tasks, and interrupts the others. */
  void shutdownNow() {
    synchronized (this) {
      first.clear();
      last.clear();
    }
    threads.shutdownNow();
  }

  private void startWorkers() {
    for (Worker worker = nextWorker(); worker != null; worker = nextWorker()) {
      threads.execute(worker);
    }
  }

  private synchronized @Nullable Worker nextWorker() {
    if (first.isEmpty() && last.isEmpty()) {
      return null;
    }
    if (counted.size() < limit) {
      Worker worker = new Worker(requireNonNull(poll()));
      counted.add(worker);
      return worker;
    }
    if (!checkDue) {
      checkDue = true;
      timer.accept(this::replaceBlocked, WAITING_NANOS);
    }
    return null;
  }

  private @Nullable Runnable poll() {
    return first.isEmpty() || (!last.isEmpty() && ++polls % LAST_EVERY == 0)
        ? last.poll()
        : first.poll();
  }

  private void replaceBlocked() {
    List<Worker> running;
    synchronized (this) {
      checkDue = false;
      running = List.copyOf(counted);
    }
    long now = System.nanoTime();
    running.stream().filter(worker -> worker.isBlocked(now)).forEach(this::uncount);
    startWorkers();
  }

  private synchronized void uncount(Worker worker) {
    if (blocked < MAX_BLOCKED && counted.remove(worker)) {
      blocked++;
    }
  }

  /** Returns a worker's next task; null if it is to end. */
  private synchronized @Nullable Runnable next(Worker worker) {
    Runnable task = counted.contains(worker) ? poll() : null;
    if (task == null) {
      end(worker);
    }
    return task;
  }

  private synchronized void end(Worker worker) {
    if (!counted.remove(worker)) {
      blocked--;
    }
  }

  private final class Worker implements Runnable {
    private @Nullable Runnable task;
    private volatile @Nullable Thread thread;
    private volatile long enteredAt;
    private volatile boolean inUsersCode;

    Worker(Runnable task) {
      this.task = task;
    }

    @Override
    public void run() {
      thread = Thread.currentThread();
      CURRENT.set(this);
      try {
        for (; task != null; task = next(this)) {
          task.run();
          // An interrupt that users' code has left must not abort the next task.
          Thread.interrupted();
        }
      } finally {
        CURRENT.remove();
        if (task != null) {
          end(this);
          startWorkers();
        }
      }
    }

    void stopCounting() {
      uncount(this);
      startWorkers();
    }

    boolean isBlocked(long now) {
      return inUsersCode
          && now - enteredAt > WAITING_NANOS
          && (now - enteredAt > RUNNING_NANOS || isWaiting(requireNonNull(thread)));
    }

    /** A thread that reads from a socket is runnable, but in a native method. */
    private static boolean isWaiting(Thread thread) {
      return thread.getState() != Thread.State.RUNNABLE
          || Arrays.stream(thread.getStackTrace())
              .limit(1)
              .anyMatch(StackTraceElement::isNativeMethod);
    }
  }
}
