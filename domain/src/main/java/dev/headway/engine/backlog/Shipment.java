package dev.headway.engine.backlog;

import dev.headway.errors.HeadwayException;
import dev.headway.port.Entry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Entries that are on their way to their own items together. {@link Backlog} guards its state. */
public final class Shipment {
  /** Entries whose items were written with their commit. */
  public static final Shipment STORED = new Shipment(List.of(), null, 0);

  final @Nullable Conveyor first;
  final long keptAt;
  final long footprint;

  /** Emptied on arrival, so that a cached head holds no memory through it. */
  List<Entry> entries;

  int outstanding;

  /**
   * Whether a request for it has failed, so that the store may have changed in any way meanwhile.
   */
  volatile boolean retried;

  @Nullable HeadwayException failure;
  CompletableFuture<Void> attempt = CompletableFuture.completedFuture(null);
  volatile boolean stored;

  Shipment(List<Entry> entries, @Nullable Conveyor first, long keptAt) {
    this.entries = entries;
    this.first = first;
    this.keptAt = keptAt;
    this.footprint = entries.stream().mapToLong(Entry::footprint).sum();
    this.stored = entries.isEmpty();
  }

  /**
   * Returns whether every item has been written or seen, so that the entries may leave the head.
   */
  public boolean isStored() {
    return stored;
  }

  /** Returns whether its record's head may have changed in any way since it was made. */
  boolean isLate(long now) {
    return retried || now - keptAt > Backlog.GRACE.toNanos();
  }
}
