package dev.headway.engine.feed;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongPredicate;

/**
 * The callers that wait for a follower to be idle, and the signal that ends its pause. Thread-safe.
 */
final class IdleWaits {
  /** One caller, with the scheduler's time of its call. */
  record Wait(long since, CompletableFuture<Void> idle) {}

  private final Queue<Wait> waits = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean added = new AtomicBoolean();
  private volatile CompletableFuture<Void> signal = new CompletableFuture<>();

  Wait add(long now) {
    Wait wait = new Wait(now, new CompletableFuture<>());
    waits.add(wait);
    added.set(true);
    wake();
    return wait;
  }

  void remove(Wait wait) {
    waits.remove(wait);
  }

  boolean isEmpty() {
    return waits.isEmpty();
  }

  /** Returns whether a caller has come since this was last asked. */
  boolean takeAdded() {
    return added.getAndSet(false);
  }

  /** Ends the waits that began at a time since which the follower is idle. */
  void endIf(LongPredicate idleSince) {
    waits.removeIf(wait -> idleSince.test(wait.since) && wait.idle.complete(null));
  }

  /** Returns what the next {@link #wake} completes. The follower asks before it looks for work. */
  CompletableFuture<Void> nextSignal() {
    CompletableFuture<Void> next = new CompletableFuture<>();
    signal = next;
    return next;
  }

  void wake() {
    signal.complete(null);
  }
}
