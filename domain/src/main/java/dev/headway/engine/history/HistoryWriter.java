package dev.headway.engine.history;

import dev.headway.engine.history.BatchSender.PendingItem;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.Entry;
import dev.headway.port.ItemId;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries that heads carry and whose items are still to be written, and the items that
 * retention has still to delete. Losing it loses nothing: the next writer of each record finds its
 * entries on the head, and an audit finds the items.
 *
 * <p>Failures that pass are retried until the instance closes. After one that does not, the job
 * rests until a flush or a blocked writer asks for it again.
 */
public final class HistoryWriter {
  /**
   * A background write can land after its version was erased. Whoever raises a floor deletes below
   * it this much later, and a writer that took longer than this looks at the floor itself.
   */
  public static final Duration LATE_AFTER = Duration.ofMillis(500);

  private static final long MAX_FOOTPRINT = 32L << 20;

  /**
   * Beyond this many at once, as when retention is first turned on, the rest is left to an audit.
   */
  private static final int MAX_PRUNED_AT_ONCE = 2000;

  private final Timing timing;
  private final BatchSender checks;
  private final BatchSender writes;

  private final BatchSender removals;
  private final List<BatchSender> senders;
  private final Set<HistoryJob> open = new LinkedHashSet<>();
  private final AtomicLong footprint = new AtomicLong();

  /** Creates an empty backlog. */
  public HistoryWriter(VersionStore store, Timing timing) {

    this.timing = timing;
    Consumer<List<PendingItem>> done = items -> end(items, null);
    ItemRequests requests = new ItemRequests(store, timing.scheduler());
    removals =
        new BatchSender(
            timing, Sizes.WRITE_BATCH, item -> false, requests::remove, done, null, this::end);

    writes =
        new BatchSender(
            timing,
            Sizes.WRITE_BATCH,
            item -> item.entry().mayChange(),
            requests::write,
            this::written,
            null,
            this::end);
    checks =
        new BatchSender(
            timing, Sizes.READ_BATCH, item -> false, requests::missing, done, writes, this::end);
    senders = List.of(checks, writes, removals);
  }

  /**
   * Starts writing the items of entries that this instance has committed.
   *
   * @param currentAt a time at which no erase had removed them yet
   * @param delayNanos how long they may wait for others to share a request, unless someone waits
   *     for them
   */
  public HistoryJob write(List<Entry> entries, long currentAt, long delayNanos) {
    // An entry that goes alone gains nothing by waiting.
    boolean alone = !entries.isEmpty() && entries.get(entries.size() - 1).mayChange();
    return submit(entries, writes, currentAt, alone ? 0 : delayNanos);
  }

  /**
   * Like {@link #write}, for another writer's entries. It has probably written them, so looking
   * first is cheaper.
   */
  public HistoryJob checkAndWrite(List<Entry> entries, long currentAt, long delayNanos) {
    return submit(entries, checks, currentAt, delayNanos);
  }

  /** The same, at once, for entries from a cached head of any age. */
  public HistoryJob checkAndWrite(List<Entry> entries) {
    return submit(entries, checks, longAgo(), 0);
  }

  private HistoryJob submit(
      List<Entry> entries, BatchSender first, long currentAt, long delayNanos) {
    if (entries.isEmpty()) {
      return HistoryJob.DONE;
    }
    HistoryJob job = register(new HistoryJob(entries, first, currentAt));
    start(job);
    first.dispatchAfter(delayNanos);
    return job;
  }

  /** Returns a time that makes a job late from the start, so that its head is read first. */
  private long longAgo() {
    return timing.scheduler().nanoTime() - LATE_AFTER.toNanos() - 1;
  }

  /**
   * Deletes the items of the versions from {@code from} to under {@code floor}, once writes that
   * are not late have landed.
   */
  public void prune(RecordKey key, long from, long floor) {
    if (from < floor) {
      List<ItemId.OfVersion> versions =
          LongStream.range(Math.max(from, floor - MAX_PRUNED_AT_ONCE), floor)
              .mapToObj(number -> new ItemId.OfVersion(key, number))
              .toList();

      HistoryJob job = register(HistoryJob.deleting(versions, removals, longAgo()));
      timing
          .scheduler()
          .schedule(
              () -> {
                start(job);
                removals.dispatch(false);
              },
              LATE_AFTER.toNanos());
    }
  }

  /**
   * Runs a deletion now and again once writes that are not late have landed. Writers that are not
   * held up have landed by then; those that are remove their own items.
   */
  public static void twice(Timing timing, Object subject, Runnable deletion) {
    long start = timing.scheduler().nanoTime();
    deletion.run();
    timing.sleep(subject, LATE_AFTER.toNanos() - (timing.scheduler().nanoTime() - start));
    deletion.run();
  }

  /**
   * Hurries these jobs. The future fails if the store refuses one for good, and is to be cancelled
   * by whoever stops waiting.
   */
  public CompletableFuture<Void> await(Collection<HistoryJob> jobs) {
    CompletableFuture<?>[] waiters =
        jobs.stream().map(this::waiter).toArray(CompletableFuture<?>[]::new);
    senders.forEach(sender -> sender.dispatch(true));
    CompletableFuture<Void> all = CompletableFuture.allOf(waiters);
    var unused =
        all.whenComplete(
            (done, failed) -> Stream.of(waiters).forEach(waiter -> waiter.cancel(false)));
    return all;
  }

  private synchronized CompletableFuture<Void> waiter(HistoryJob job) {
    if (job.done) {
      return CompletableFuture.completedFuture(null);
    }
    start(job);
    CompletableFuture<Void> waiter = new CompletableFuture<>();
    job.waiters.removeIf(CompletableFuture::isDone);
    job.waiters.add(waiter);
    return waiter;
  }

  /**
   * Returns what a writer must wait for before it adds more: nothing, unless the backlog is full.
   */
  public List<HistoryJob> mustFinishFirst() {
    if (footprint.get() < MAX_FOOTPRINT) {
      return List.of();
    }
    synchronized (this) {
      return open.stream()
          .filter(job -> job.outstanding > 0)
          .findFirst()
          .or(() -> open.stream().findFirst())
          .stream()
          .toList();
    }
  }

  /** Waits for everything that was started or pruned before this call. */
  public void flush(Deadline deadline) {
    List<HistoryJob> jobs;
    synchronized (this) {
      jobs = List.copyOf(open);
    }
    // Writes first, so that none lands after its own deletion.
    flush(jobs.stream().filter(job -> job.first != removals).toList(), deadline);
    flush(jobs, deadline);
  }

  /** Returns the store's last error, if it is failing. */
  public @Nullable Throwable lastError() {
    return senders.stream()
        .map(BatchSender::lastError)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private void flush(List<HistoryJob> jobs, Deadline deadline) {
    CompletableFuture<Void> all = await(jobs);
    String safe = "; nothing is lost, since the heads carry them";
    if (!timing.await("flush", all, deadline.remaining())) {
      all.cancel(false);
      Throwable lastError = lastError();
      throw new DeadlineExceededException(
          "flush: history items were still unwritten at "
              + deadline
              + Timing.because(lastError)
              + safe,
          lastError);
    }
    try {
      all.join();
    } catch (CompletionException e) {
      throw new StoreRejectedException(
          "flush: history items could not be written" + Timing.because(e.getCause()) + safe,
          e.getCause());
    }
  }

  private synchronized HistoryJob register(HistoryJob job) {
    open.add(job);
    footprint.addAndGet(job.footprint);
    return job;
  }

  /** Queues a job that is neither under way nor stored. */
  private synchronized void start(HistoryJob job) {
    if (job.first != null && !job.done && job.outstanding == 0) {
      job.outstanding = job.items.size();
      job.failure = null;

      job.first.enqueue(job.items);
    }
  }

  private void written(List<PendingItem> items) {
    long now = timing.scheduler().nanoTime();
    Predicate<PendingItem> late =
        item ->
            item.job().isLate(now)
                && !(item.entry() instanceof Marker marker && marker.equals(marker.scrubbed()));
    end(items.stream().filter(late.negate()).toList(), null);
    removals.pass(items.stream().filter(late).toList());
  }

  private void end(List<PendingItem> items, @Nullable HeadwayException failure) {
    List<Runnable> completions = new ArrayList<>();
    synchronized (this) {
      for (PendingItem item : items) {
        HistoryJob job = item.job();
        if (failure != null) {
          job.failure = failure;
        }
        if (--job.outstanding == 0) {
          completions.add(close(job));
        }
      }
    }
    completions.forEach(Runnable::run);
  }

  /** Returns what tells those who wait, to be run outside the lock. */
  private Runnable close(HistoryJob job) {
    List<CompletableFuture<Void>> waiters = List.copyOf(job.waiters);
    job.waiters.clear();
    HeadwayException failure = job.failure;
    if (failure != null) {
      return () -> waiters.forEach(waiter -> waiter.completeExceptionally(failure));
    }
    if (job.first == writes) {
      timing
          .events()
          .emit(
              () ->
                  new Event.HistoryWritten(
                      job.items.size(),
                      Duration.ofNanos(timing.scheduler().nanoTime() - job.currentAt)));
    }
    open.remove(job);
    footprint.addAndGet(-job.footprint);
    job.items = List.of();
    job.done = true;
    return () -> waiters.forEach(waiter -> waiter.complete(null));
  }
}
