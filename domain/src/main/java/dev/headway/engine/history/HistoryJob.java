package dev.headway.engine.history;

import dev.headway.engine.history.BatchSender.PendingItem;
import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.HeadwayException;
import dev.headway.port.Entry;
import dev.headway.port.ItemId;
import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Entries that are on their way to their own items together. {@link HistoryWriter} guards its
 * state.
 */
public final class HistoryJob {
  /** Entries whose items were written with their commit. */
  public static final HistoryJob DONE = new HistoryJob(List.of(), null, 0);

  final @Nullable BatchSender first;
  final long currentAt;
  final long footprint;

  /** Emptied when it is done, so that a cached head holds no memory through it. */
  List<PendingItem> items;

  int outstanding;

  /**
   * Whether a request for it has failed, so that the store may have changed in any way meanwhile.
   */
  volatile boolean retried;

  @Nullable HeadwayException failure;
  final List<CompletableFuture<Void>> waiters = new ArrayList<>(0);
  volatile boolean done;

  HistoryJob(List<Entry> entries, @Nullable BatchSender first, long currentAt) {
    this(first, currentAt, entries.stream().mapToLong(Sizes::heap).sum());
    this.items =
        entries.stream().map(entry -> new PendingItem(entry.id(), entry, this, false)).toList();
    this.done = entries.isEmpty();
  }

  private HistoryJob(@Nullable BatchSender first, long currentAt, long footprint) {
    this.items = List.of();
    this.first = first;
    this.currentAt = currentAt;
    this.footprint = footprint;
  }

  /** Returns a job that deletes these versions, of which there is at least one. */
  static HistoryJob deleting(List<ItemId.OfVersion> ids, BatchSender removals, long currentAt) {
    HistoryJob job = new HistoryJob(removals, currentAt, ids.size() * Sizes.item(Attributes.EMPTY));
    job.items = ids.stream().map(id -> new PendingItem(id, null, job, false)).toList();
    return job;
  }

  /**
   * Returns whether every item has been written or seen, so that the entries may leave the head.
   */
  public boolean isDone() {
    return done;
  }

  /** Returns whether its record's head may have changed in any way since it was made. */
  boolean isLate(long now) {
    return retried || now - currentAt > HistoryWriter.LATE_AFTER.toNanos();
  }
}
