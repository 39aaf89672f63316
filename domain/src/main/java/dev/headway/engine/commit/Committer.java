package dev.headway.engine.commit;

import dev.headway.engine.backlog.Backlog;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.OverloadedException;
import dev.headway.port.RecordKey;
import dev.headway.scheduling.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Admits writes to their lanes, and waits for them on the callers' behalf. */
public final class Committer {
  private final Workshop workshop;
  private final Timing timing;
  private final int maxWaiting;
  private final ConcurrentMap<List<RecordKey>, Lane> lanes = new ConcurrentHashMap<>();
  private final AtomicInteger waiting = new AtomicInteger();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private volatile boolean closed;

  /**
   * Creates the write path of one instance.
   *
   * @param cacheBytes the heap for remembered heads
   * @param maxWaiting the most writes under way; one record may have a quarter of them
   */
  public Committer(Ports ports, Timing timing, long cacheBytes, int maxWaiting) {
    this.workshop =
        new Workshop(
            ports,
            timing,
            new Tracks(cacheBytes),
            new Backlog(ports.versions(), timing),
            new Functions(),
            new RequiredIndexes());
    this.timing = timing;
    this.maxWaiting = maxWaiting;
  }

  /** Makes a write, and returns or throws its result by its deadline. */
  public <R> R run(Write<R> write) {
    Call<R> call = new Call<>(write, workshop.store().isLocal() ? Thread.currentThread() : null);
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted(call, null);
    }
    Lane lane = admit(call);
    try {
      if (!timing.scheduler().await(call.answered, write.deadline().remaining())) {
        expire(lane, call);
      }
    } catch (InterruptedException e) {
      lane.giveUp(call, "the thread was interrupted", interrupted(call, e));
      Thread.currentThread().interrupt();
    } finally {
      leave();
    }
    return call.answered.join().get();
  }

  /**
   * Starts the write that {@code source} makes. Every error, its own too, arrives by the future.
   */
  public <R> CompletableFuture<R> start(Supplier<Write<R>> source) {
    Call<R> call;
    Lane lane;
    try {
      call = new Call<>(source.get(), null);
      lane = admit(call);
    } catch (HeadwayException e) {
      return CompletableFuture.failedFuture(e);
    }
    Scheduler scheduler = timing.scheduler();
    Runnable cancelTimer =
        scheduler.schedule(() -> expire(lane, call), call.write.deadline().remaining());
    CompletableFuture<R> future =
        new CompletableFuture<>() {
          @Override
          public boolean cancel(boolean interrupt) {
            return lane.withdraw(call) ? super.cancel(interrupt) : isCancelled();
          }
        };
    var unused =
        call.answered.thenAccept(
            answer -> {
              cancelTimer.run();
              scheduler.deliver(() -> complete(future, answer));
            });
    return future;
  }

  RequiredIndexes requiredIndexes() {
    return workshop.requiredIndexes();
  }

  /** Refuses a read on a closed instance, or from inside a function that is updating the record. */
  public void checkRead(RecordKey key) {
    checkOpen(key);
    workshop.functions().refuseInside(key, key::equals);
  }

  /** Refuses a call on a closed instance. */
  public void checkOpen(Object subject) {
    if (drained.isDone()) {
      throw closed(subject);
    }
  }

  /** Refuses a call that waits for all writes from inside one of them. */
  public void checkOutsideFunctions(String call) {
    workshop.functions().refuseInside(call, key -> true);
  }

  /** Waits for the history items of the writes that have been acknowledged. */
  public void flush(Deadline deadline) {
    checkOutsideFunctions("flush");
    workshop.backlog().flush(deadline);
  }

  /** Takes no more writes, lets those under way end, and ends what is left at the deadline. */
  public void drain(Deadline deadline) {

    closed = true;
    try {
      if (waiting.get() > 0) {
        timing.await("close", drained, deadline.remaining());
      }
    } finally {
      for (Lane lane : lanes.values()) {
        for (Call<?> call : lane.waiting(0, Integer.MAX_VALUE)) {
          lane.giveUp(call, "the instance was closed", closed(call.subject()));
        }
      }
      drained.complete(null);
    }
  }

  private Lane admit(Call<?> call) {
    List<RecordKey> keys = call.write.keys();
    workshop.functions().refuseInside(call.subject(), keys::contains);
    if (call.write.deadline().remaining() == 0) {
      throw late(call, null);
    }
    Lane.Admission admission =
        waiting.incrementAndGet() > maxWaiting ? Lane.Admission.FULL : Lane.Admission.RETIRED;
    while (admission == Lane.Admission.RETIRED && !closed) {
      Lane lane = lanes.computeIfAbsent(keys, this::newLane);
      admission = lane.offer(call);
      if (admission == Lane.Admission.QUEUED) {
        return lane;
      }
    }
    leave();
    throw closed
        ? closed(call.subject())
        : new OverloadedException(
            "%s: too many writes are waiting (the limit is %s, and %s for one record); nothing was written"
                .formatted(call.subject(), maxWaiting, laneCapacity()),
            null);
  }

  private Lane newLane(List<RecordKey> keys) {
    return new Lane(keys, workshop, laneCapacity(), retired -> lanes.remove(keys, retired));
  }

  private int laneCapacity() {
    return Math.max(1, maxWaiting / 4);
  }

  private void leave() {
    if (waiting.decrementAndGet() == 0 && closed) {
      drained.complete(null);
    }
  }

  /**
   * The write counts as ended before its continuations run, so that they may close the instance.
   */
  private <R> void complete(CompletableFuture<R> future, Supplier<R> answer) {
    R result;
    try {
      try {
        result = answer.get();
      } finally {
        leave();
      }
    } catch (RuntimeException | Error e) {
      future.completeExceptionally(e);
      return;
    }
    future.complete(result);
  }

  private static void expire(Lane lane, Call<?> call) {
    Throwable trouble = lane.trouble();
    lane.giveUp(
        call, call.write.deadline() + " passed" + Timing.because(trouble), late(call, trouble));
  }

  private static HeadwayException late(Call<?> call, @Nullable Throwable trouble) {
    return new DeadlineExceededException(
        call.subject()
            + ": the write was not applied within "
            + call.write.deadline()
            + Timing.because(trouble)
            + (call.write.request() == null
                ? "; it is safe to repeat"
                : "; it is safe to repeat under the same request id, which another attempt may have used"),
        trouble);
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
