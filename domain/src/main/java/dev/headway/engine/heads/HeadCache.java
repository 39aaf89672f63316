package dev.headway.engine.heads;

import dev.headway.engine.history.HistoryJob;
import dev.headway.engine.sizes.Sizes;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Leases cached heads to commit loops, and keeps the others within a bounded heap. A lease joins
 * the waiting lists of all its records at once, so leases are granted in one order and cannot
 * deadlock. No other lock is taken under this one.
 */
public final class HeadCache {
  private record InUse(CachedHead head, Deque<Lease> leases) {}

  private record Idle(CachedHead head, long bytes) {}

  private final long maxBytes;
  private final Map<RecordKey, InUse> inUse = new HashMap<>();
  private final Map<RecordKey, Idle> idle = new LinkedHashMap<>();
  private long bytes;

  public HeadCache(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  synchronized Lease lease(List<RecordKey> keys) {
    List<InUse> records = new ArrayList<>(keys.size());
    keys.forEach(key -> records.add(inUse.computeIfAbsent(key, this::takeIdle)));
    Lease lease = new Lease(records);
    records.forEach(record -> record.leases.add(lease));
    if (lease.isFirst()) {
      lease.granted.complete(null);
    }
    return lease;
  }

  /**
   * Takes in a head that a reader has seen, unless a loop is using the record. It saves the next
   * write a request or two.
   *
   * @param stored those of its entries whose items the reader has seen
   */
  public synchronized void offer(RecordKey key, Head head, List<Entry> stored, long now) {
    if (!inUse.containsKey(key)) {
      CachedHead cached = takeIdle(key).head;
      if (cached.head().latest() < head.latest()) {
        cached.found(head, now);
        cached.carried().retain(head.entries());
      }
      if (cached.head().token().equals(head.token())) {
        cached.carried().add(stored, HistoryJob.DONE);
      }
      makeIdle(cached);
    }
  }

  private InUse takeIdle(RecordKey key) {
    Idle cached = idle.remove(key);
    bytes -= cached == null ? 0 : cached.bytes;
    return new InUse(cached == null ? new CachedHead(key) : cached.head, new ArrayDeque<>(2));
  }

  private void makeIdle(CachedHead head) {
    inUse.remove(head.key());
    Idle unused = new Idle(head, Sizes.heap(head.key(), head.head()));
    idle.put(head.key(), unused);
    bytes += unused.bytes;
    for (Iterator<Idle> oldest = idle.values().iterator(); bytes > maxBytes; oldest.remove()) {
      bytes -= oldest.next().bytes;
    }
  }

  /** The right to use some cached heads, once it is {@link #granted}. */
  final class Lease {
    final CompletableFuture<Void> granted = new CompletableFuture<>();
    final List<CachedHead> heads;
    private final List<InUse> records;

    private Lease(List<InUse> records) {
      this.records = records;
      this.heads = records.stream().map(InUse::head).toList();
    }

    /** Returns whether another loop is waiting for one of the heads. */
    boolean isWanted() {
      synchronized (HeadCache.this) {
        return records.stream().anyMatch(record -> record.leases.size() > 1);
      }
    }

    /** Gives the heads up, or stops waiting for them. */
    void release() {
      List<Lease> next = new ArrayList<>(0);
      synchronized (HeadCache.this) {
        records.forEach(record -> record.leases.remove(this));
        for (InUse record : records) {
          if (record.leases.isEmpty()) {
            makeIdle(record.head);
          } else if (record.leases.element().isFirst()) {
            next.add(record.leases.element());
          }
        }
      }
      next.forEach(lease -> lease.granted.complete(null));
    }

    private boolean isFirst() {
      return records.stream().allMatch(record -> record.leases.element() == this);
    }
  }
}
