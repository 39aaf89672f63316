package dev.headway.engine.backlog;

import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Failures;
import dev.headway.engine.time.Timing;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.Entry;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Feeds queued entries to one kind of batch request, on a bounded number of workers. A full batch
 * leaves at once; a partial one leaves when no other is under way, so load makes batches fuller.
 */
final class Conveyor {
  private static final int MAX_WORKERS = 16;
  private static final long MAX_BATCH_BYTES = 512 * 1024;

  private static final long SHORTEST_DELAY = 100_000;

  /** An entry of a shipment. One that travels {@code alone} may be what spoiled a batch. */
  record Parcel(Entry entry, Shipment shipment, boolean alone) {}

  private record EntryId(RecordKey key, Object name) {
    EntryId(Entry entry) {
      this(entry.key(), entry.name());
    }
  }

  private final Timing timing;
  private final int batchSize;
  private final BiFunction<List<Parcel>, Duration, List<Entry>> request;
  private final Consumer<List<Parcel>> handled;
  private final @Nullable Conveyor onward;
  private final BiConsumer<List<Parcel>, HeadwayException> failed;
  private final Deque<Parcel> queue = new ArrayDeque<>();
  private final AtomicBoolean dispatchDue = new AtomicBoolean();
  private long queuedBytes;
  private int workers;
  private volatile @Nullable Throwable trouble;

  /**
   * Creates a conveyor whose request returns the entries of some of its parcels.
   *
   * @param handled takes the parcels that the request did not return
   * @param onward takes those that it did; if null, they are sent again after a pause
   * @param failed takes those that the store refused for good
   */
  Conveyor(
      Timing timing,
      int batchSize,
      BiFunction<List<Parcel>, Duration, List<Entry>> request,
      Consumer<List<Parcel>> handled,
      @Nullable Conveyor onward,
      BiConsumer<List<Parcel>, HeadwayException> failed) {
    this.timing = timing;
    this.batchSize = batchSize;
    this.request = request;
    this.handled = handled;
    this.onward = onward;
    this.failed = failed;
  }

  /** Takes parcels from the conveyor before this one. */
  void pass(List<Parcel> parcels) {
    if (!parcels.isEmpty()) {
      enqueue(parcels);
      dispatch(false);
    }
  }

  /** Queues parcels for the next worker that asks for more. */
  synchronized void enqueue(List<Parcel> parcels) {
    for (Parcel parcel : parcels) {
      queue.add(parcel);
      queuedBytes += parcel.entry.bytes();
    }
  }

  /** Starts workers for what is queued by then. */
  void dispatchAfter(long nanos) {
    if (nanos < SHORTEST_DELAY) {
      dispatch(false);
    } else if (dispatchDue.compareAndSet(false, true)) {
      timing
          .scheduler()
          .schedule(
              () -> {
                dispatchDue.set(false);
                dispatch(false);
              },
              nanos);
    }
  }

  /** Starts workers for what is queued; for a partial batch too if someone is {@code waiting}. */
  void dispatch(boolean waiting) {
    while (true) {
      List<Parcel> batch;
      synchronized (this) {
        if (workers == MAX_WORKERS || queue.isEmpty() || !(waiting || workers == 0 || full())) {
          return;
        }
        workers++;
        batch = take();
      }
      timing.scheduler().execute(() -> work(batch, new Backoff(timing.chance())));
    }
  }

  /** Returns the last request's error, or null if it had none. */
  @Nullable Throwable trouble() {
    return trouble;
  }

  private boolean full() {
    return queue.size() >= batchSize || queuedBytes >= MAX_BATCH_BYTES;
  }

  private List<Parcel> take() {
    List<Parcel> batch = new ArrayList<>();
    long bytes = 0;
    while (!queue.isEmpty() && batch.size() < batchSize && bytes < MAX_BATCH_BYTES) {
      if (!batch.isEmpty() && (batch.get(0).alone || queue.element().alone)) {
        break;
      }
      Parcel parcel = queue.remove();
      batch.add(parcel);
      bytes += parcel.entry.bytes();
    }
    queuedBytes -= bytes;
    return batch;
  }

  /** A worker keeps its place while it pauses, which is what bounds the load on a failing store. */
  private void work(List<Parcel> batch, Backoff backoff) {
    Scheduler scheduler = timing.scheduler();
    for (List<Parcel> next = batch; !next.isEmpty(); next = nextBatch()) {
      if (!send(next, backoff)) {
        scheduler.schedule(
            () -> scheduler.execute(() -> work(nextBatch(), backoff)), backoff.failed());
        return;
      }
    }
  }

  private synchronized List<Parcel> nextBatch() {
    if (queue.isEmpty()) {
      workers--;
    }
    return take();
  }

  /** Returns whether the worker may go straight on. */
  private boolean send(List<Parcel> batch, Backoff backoff) {
    Map<EntryId, Parcel> distinct = new LinkedHashMap<>();
    batch.forEach(parcel -> distinct.put(new EntryId(parcel.entry), parcel));
    Set<EntryId> left = new HashSet<>();
    try {
      request
          .apply(List.copyOf(distinct.values()), backoff.attemptTimeout())
          .forEach(entry -> left.add(new EntryId(entry)));
      trouble = null;
    } catch (StoreUnavailableException e) {
      trouble = e;
      batch.forEach(parcel -> parcel.shipment.retried = true);
      timing.events().retried(e);
      enqueue(batch);
      return false;
    } catch (RuntimeException | Error e) {
      if (e instanceof InvalidInputException && batch.size() > 1) {
        enqueue(
            batch.stream().map(parcel -> new Parcel(parcel.entry, parcel.shipment, true)).toList());
      } else {
        batch.forEach(parcel -> parcel.shipment.retried = true);
        failed.accept(batch, Failures.typed(batch.get(0).entry.key(), e));
      }
      return true;
    }
    Map<Boolean, List<Parcel>> byLeft =
        batch.stream()
            .collect(Collectors.partitioningBy(parcel -> left.contains(new EntryId(parcel.entry))));
    handled.accept(byLeft.getOrDefault(false, List.of()));
    if (onward != null || left.size() < distinct.size()) {
      backoff.succeeded();
    }
    List<Parcel> returned = byLeft.getOrDefault(true, List.of());
    if (onward == null) {
      enqueue(returned);
      return returned.isEmpty();
    }
    onward.pass(returned);
    return true;
  }
}
