package dev.headway.engine.history;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Failures;
import dev.headway.engine.time.Timing;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.ItemId;
import dev.headway.port.StoreUnavailableException;
import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Feeds queued entries to one kind of batch request, on a bounded number of workers. Entries wait
 * until one of them is due. Then a full batch leaves at once, and a partial one when no other is
 * under way, so load makes batches fuller.
 */
final class BatchSender {
  private static final int MAX_WORKERS = 16;
  private static final long MAX_BATCH_BYTES = 512 * 1024;

  private static final long SHORTEST_DELAY = 100_000;

  /**
   * An item of a job. One that is sent {@code alone} may be what spoiled a batch.
   *
   * @param content null for a version that is only to be deleted
   */
  record PendingItem(ItemId id, @Nullable Entry content, HistoryJob job, boolean alone) {
    Entry entry() {
      return requireNonNull(content);
    }

    String owner() {
      return content == null ? "" : content.commitId();
    }

    boolean isHiddenBy(Head head) {
      return content == null ? head.hides(((ItemId.OfVersion) id).number()) : head.hides(content);
    }

    long bytes() {
      return content == null ? 0 : Sizes.item(content);
    }
  }

  private final Timing timing;
  private final int batchSize;
  private final Predicate<PendingItem> goesAlone;
  private final BiFunction<List<PendingItem>, Duration, List<ItemId>> request;
  private final Consumer<List<PendingItem>> handled;
  private final @Nullable BatchSender nextStage;
  private final BiConsumer<List<PendingItem>, HeadwayException> failed;
  private final Deque<PendingItem> queue = new ArrayDeque<>();

  /** Whether the queue is to be sent, until it is empty. */
  private boolean due;

  /** When the timer that makes it due will fire, if there is one. */
  private OptionalLong timerAt = OptionalLong.empty();

  private long queuedBytes;
  private int workers;
  private volatile @Nullable Throwable lastError;

  /**
   * Creates a sender whose request returns the ids of some of its items.
   *
   * @param goesAlone tells the items that cannot share a request
   * @param handled takes the items that the request did not return
   * @param nextStage takes those that it did; if null, they are sent again after a pause
   * @param failed takes those that the store refused for good
   */
  BatchSender(
      Timing timing,
      int batchSize,
      Predicate<PendingItem> goesAlone,
      BiFunction<List<PendingItem>, Duration, List<ItemId>> request,
      Consumer<List<PendingItem>> handled,
      @Nullable BatchSender nextStage,
      BiConsumer<List<PendingItem>, HeadwayException> failed) {
    this.timing = timing;
    this.batchSize = batchSize;
    this.goesAlone = item -> item.alone || goesAlone.test(item);
    this.request = request;
    this.handled = handled;
    this.nextStage = nextStage;
    this.failed = failed;
  }

  /** Takes items from the sender before this one. */
  void pass(List<PendingItem> items) {
    if (!items.isEmpty()) {
      enqueue(items);
      dispatch(false);
    }
  }

  private synchronized void sendAgain(List<PendingItem> items) {
    enqueue(items);
    due |= !items.isEmpty();
  }

  /** Queues items, which go with the next dispatch. */
  synchronized void enqueue(List<PendingItem> items) {
    for (PendingItem item : items) {
      queue.add(item);
      queuedBytes += item.bytes();
    }
  }

  /** Starts workers for what is queued by then. */
  void dispatchAfter(long nanos) {
    if (nanos < SHORTEST_DELAY) {
      dispatch(false);
      return;
    }
    OptionalLong at = OptionalLong.of(timing.scheduler().nanoTime() + nanos);
    synchronized (this) {
      if (timerAt.isPresent() && timerAt.getAsLong() - at.getAsLong() <= 0) {
        return;
      }
      timerAt = at;
    }
    timing
        .scheduler()
        .schedule(
            () -> {
              if (endTimer(at)) {
                dispatch(false);
              }
            },
            nanos);
  }

  /** Returns false if an earlier timer has taken that one's place. */
  private synchronized boolean endTimer(OptionalLong at) {
    boolean current = timerAt.equals(at);
    timerAt = current ? OptionalLong.empty() : timerAt;
    return current;
  }

  /** Starts workers for what is queued; for a partial batch too if someone is {@code waiting}. */
  void dispatch(boolean waiting) {
    while (true) {
      List<PendingItem> batch;
      synchronized (this) {
        due = !queue.isEmpty();
        if (workers == MAX_WORKERS || queue.isEmpty() || !(waiting || workers == 0 || full())) {
          return;
        }
        workers++;
        batch = take();
      }
      timing.scheduler().execute(() -> work(batch, new Backoff(timing.random())));
    }
  }

  /** Returns the last request's error, or null if it had none. */
  @Nullable Throwable lastError() {
    return lastError;
  }

  private boolean full() {
    return queue.size() >= batchSize
        || queuedBytes >= MAX_BATCH_BYTES
        || goesAlone.test(queue.element());
  }

  private List<PendingItem> take() {
    List<PendingItem> batch = new ArrayList<>();
    Map<ItemId, String> owners = new HashMap<>();
    long bytes = 0;
    while (!queue.isEmpty() && batch.size() < batchSize && bytes < MAX_BATCH_BYTES) {
      if (!batch.isEmpty() && (goesAlone.test(batch.get(0)) || goesAlone.test(queue.element()))) {
        break;
      }
      // After a restore from a backup, two commits' entries can have one id, and neither stands for
      // the other.
      PendingItem next = queue.element();
      if (!owners.computeIfAbsent(next.id, id -> next.owner()).equals(next.owner())) {
        break;
      }
      PendingItem item = queue.remove();
      batch.add(item);
      bytes += item.bytes();
    }
    queuedBytes -= bytes;
    due = !queue.isEmpty();
    return batch;
  }

  /** A worker keeps its place while it pauses, which is what bounds the load on a failing store. */
  private void work(List<PendingItem> batch, Backoff backoff) {
    Scheduler scheduler = timing.scheduler();
    for (List<PendingItem> next = batch; !next.isEmpty(); next = nextBatch()) {
      if (!send(next, backoff)) {
        scheduler.schedule(
            () -> scheduler.execute(() -> work(nextBatch(), backoff)), backoff.failed());
        return;
      }
    }
  }

  private synchronized List<PendingItem> nextBatch() {
    if (!due) {
      workers--;
      return List.of();
    }
    return take();
  }

  /** Returns whether the worker may go straight on. */
  private boolean send(List<PendingItem> batch, Backoff backoff) {
    Map<ItemId, PendingItem> distinct = new LinkedHashMap<>();
    batch.forEach(item -> distinct.put(item.id, item));
    Set<ItemId> left = new HashSet<>();
    try {
      request.apply(List.copyOf(distinct.values()), backoff.attemptTimeout()).forEach(left::add);
      lastError = null;
    } catch (StoreUnavailableException e) {
      lastError = e;
      batch.forEach(item -> item.job.retried = true);
      timing.events().retried(e);
      sendAgain(batch);
      return false;
    } catch (RuntimeException | Error e) {
      if (e instanceof InvalidInputException && batch.size() > 1) {
        sendAgain(
            batch.stream()
                .map(item -> new PendingItem(item.id, item.content, item.job, true))
                .toList());
      } else {
        batch.forEach(item -> item.job.retried = true);
        failed.accept(batch, Failures.typed(batch.get(0).id.key(), e));
      }
      return true;
    }
    Map<Boolean, List<PendingItem>> byLeft =
        batch.stream().collect(Collectors.partitioningBy(item -> left.contains(item.id)));
    handled.accept(byLeft.getOrDefault(false, List.of()));
    if (nextStage != null || left.size() < distinct.size()) {
      backoff.succeeded();
    }
    List<PendingItem> returned = byLeft.getOrDefault(true, List.of());
    if (nextStage == null) {
      sendAgain(returned);
      return returned.isEmpty();
    }
    nextStage.pass(returned);
    return true;
  }
}
