package dev.headway.engine.queue;

import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Answer;
import dev.headway.engine.write.Call;
import dev.headway.engine.write.RunningFunctions;
import dev.headway.engine.write.Write;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.OverloadedException;
import dev.headway.port.RecordKey;
import dev.headway.scheduling.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits writes to their queues within the limits (rule 10), and ends each by its deadline (rule
 * 11).
 */
public final class WriteQueues {
  /** The share of the heap that the states of writes which nobody waits for may take. */
  private static final int HEAP_SHARE = 8;

  private final Timing timing;
  private final RunningFunctions functions;
  private final Supplier<@Nullable Throwable> historyError;
  private final int maxWaiting;
  private final long maxHeapBytes = Runtime.getRuntime().maxMemory() / HEAP_SHARE;
  private final Function<WriteQueue, Runnable> workers;
  private final ConcurrentMap<List<RecordKey>, WriteQueue> queues = new ConcurrentHashMap<>();
  private final CallOrder order = new CallOrder();
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicLong heapBytes = new AtomicLong();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private volatile boolean closed;

  /**
   * Starts with no queue.
   *
   * @param historyError gives the background writer's last error, for which a write may be waiting
   * @param maxWaiting the most writes under way; one record may have a quarter of them
   * @param workers makes the task that works off a queue
   */
  public WriteQueues(
      Timing timing,
      RunningFunctions functions,
      Supplier<@Nullable Throwable> historyError,
      int maxWaiting,
      Function<WriteQueue, Runnable> workers) {
    this.timing = timing;
    this.functions = functions;
    this.historyError = historyError;
    this.maxWaiting = maxWaiting;
    this.workers = workers;
  }

  /** Makes a write, and returns or throws its result by its deadline. */
  public <R> R run(Write<R> write) {
    Call<R> call = new Call<>(write, timing.contexts().get());
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted(call, null);
    }
    WriteQueue queue = admit(call, true);
    try {
      if (!timing.scheduler().await(call.answer(), write.deadline().remaining())) {
        expire(queue, call);
      }
    } catch (InterruptedException e) {
      queue.giveUp(call, "the thread was interrupted", interrupted(call, e));
      Thread.currentThread().interrupt();
    } finally {
      release(call, true);
    }
    return call.answer().join().get();
  }

  /**
   * Starts the write that {@code source} makes. Each {@link HeadwayException}, its own too, arrives
   * by the future.
   */
  public <R> CompletableFuture<R> start(Supplier<Write<R>> source) {
    Call<R> call;
    WriteQueue queue;
    try {
      call = new Call<>(source.get(), timing.contexts().get());
      queue = admit(call, false);
    } catch (HeadwayException e) {
      return CompletableFuture.failedFuture(e);
    }
    Scheduler scheduler = timing.scheduler();
    Runnable cancelTimer =
        scheduler.schedule(() -> expire(queue, call), call.write().deadline().remaining());
    WriteFuture<R> future = new WriteFuture<>(() -> queue.withdraw(call));
    var unused =
        call.answer()
            .thenAccept(
                result -> {
                  cancelTimer.run();
                  scheduler.deliver(
                      () ->
                          call.context()
                              .run(() -> future.complete(result, () -> release(call, false))));
                });
    return future;
  }

  /** Refuses a call on a closed instance. */
  public void checkOpen(Object subject) {
    if (drained.isDone()) {
      throw closed(subject);
    }
  }

  /** Takes no more writes, lets those under way end, and ends what is left at the deadline. */
  public void drain(Deadline deadline) {
    closed = true;
    try {
      if (waiting.get() > 0) {
        timing.await("close", drained, deadline.remaining());
      }
    } finally {
      drained.complete(null);
      queues.values().forEach(queue -> queue.allCalls().forEach(call -> abort(queue, call)));
    }
  }

  private static void abort(WriteQueue queue, Call<?> call) {
    queue.giveUp(call, "the instance was closed", closed(call.subject()));
  }

  /** The writes that are being drained may still make writes of their own. */
  private boolean refusesWrites() {
    return closed && (drained.isDone() || !functions.isInside());
  }

  private WriteQueue admit(Call<?> call, boolean awaited) {
    if (call.write().deadline().remaining() == 0) {
      throw call.late(null);
    }
    functions.starting(call);
    long bytes = heapBytes(call, awaited);
    boolean tooMany = waiting.incrementAndGet() > maxWaiting;
    boolean tooLarge = bytes > 0 && heapBytes.addAndGet(bytes) > Math.max(bytes, maxHeapBytes);
    WriteQueue queue =
        tooMany || tooLarge ? null : enqueue(call, order.add(functions.caller(), call, awaited));
    if (queue != null) {
      if (drained.isDone()) {
        abort(queue, call);
      }
      return queue;
    }
    HeadwayException refusal =
        refusesWrites()
            ? closed(call.subject())
            : new OverloadedException(
                "%s: too many writes are waiting (the limit is %s, %s for one record, and %s MB of states); nothing was written"
                    .formatted(call.subject(), maxWaiting, queueCapacity(), maxHeapBytes >> 20),
                null);
    call.end();
    Answer.error(call, refusal).deliver();
    release(call, awaited);
    throw refusal;
  }

  /** Returns the call's queue; null if that is full, or the instance is closed. */
  private @Nullable WriteQueue enqueue(Call<?> call, @Nullable CompletableFuture<?> after) {
    while (!refusesWrites()) {
      WriteQueue queue =
          queues.computeIfAbsent(
              call.write().keys(),
              keys ->
                  new WriteQueue(
                      keys,
                      timing,
                      queueCapacity(),
                      workers,
                      retired -> queues.remove(keys, retired)));
      WriteQueue.Admission admission = queue.offer(call, after);
      if (admission != WriteQueue.Admission.RETIRED) {
        return admission == WriteQueue.Admission.QUEUED ? queue : null;
      }
    }
    return null;
  }

  private int queueCapacity() {
    return Math.max(1, maxWaiting / 4);
  }

  /** Writes that their callers wait for are bounded by those callers' threads. */
  private static long heapBytes(Call<?> call, boolean awaited) {
    return awaited ? 0 : call.write().heapBytes();
  }

  private void release(Call<?> call, boolean awaited) {
    if (heapBytes(call, awaited) > 0) {
      heapBytes.addAndGet(-call.write().heapBytes());
    }
    if (waiting.decrementAndGet() == 0 && closed) {
      drained.complete(null);
    }
  }

  private void expire(WriteQueue queue, Call<?> call) {
    Throwable lastError = queue.lastError() != null ? queue.lastError() : historyError.get();
    queue.giveUp(
        call,
        call.write().deadline() + " passed" + Timing.because(lastError),
        call.late(lastError));
  }

  private static HeadwayException interrupted(Call<?> call, @Nullable Throwable cause) {
    return new CallAbortedException(
        call.subject() + ": the thread was interrupted; nothing was written", cause);
  }

  private static HeadwayException closed(Object subject) {
    return new CallAbortedException(
        subject + ": the instance is closed; nothing was written", null);
  }
}
