package dev.headway.testbed.network;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/**
 * Adds a round trip to every request, and locks a transaction's items for the middle part of it.
 * Meanwhile other writes to those items are rejected as DynamoDB rejects them, and reads pass. The
 * transaction is applied, or fails its condition, just before it unlocks.
 *
 * <p>Give one instance to all clients of a table, in place of {@link Faults#delay}. It expects the
 * keys {@code PK} and {@code SK}.
 */
public final class TransactionLocks implements Link {
  private final Link wholeTrip;
  private final Link unlockedPart;
  private final long lockedNanos;
  private final Set<String> locked = new HashSet<>();
  private final LongAdder rejections = new LongAdder();

  /**
   * Holds each lock for {@code share}, from 0 to 1, of {@code roundTrip}, plus the server's own
   * time.
   */
  public TransactionLocks(Duration roundTrip, double share) {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException("the share must be from 0 to 1, not " + share);
    }
    lockedNanos = (long) (roundTrip.toNanos() * share);
    wholeTrip = Faults.delay(roundTrip);
    unlockedPart = Faults.delay(roundTrip.minusNanos(lockedNanos));
  }

  /** Returns how many requests have met a lock. */
  public long rejections() {
    return rejections.sum();
  }

  @Override
  public Reply exchange(Request request, Next next) throws IOException {
    return request.operation().equals("TransactWriteItems")
        ? unlockedPart.exchange(request, arrived -> transact(arrived, next))
        : wholeTrip.exchange(request, arrived -> sendUnlessLocked(arrived, next));
  }

  private Reply transact(Request request, Next next) throws IOException {
    List<String> items = items(request);
    List<Boolean> held = tryLock(items);
    if (held.contains(true)) {
      rejections.increment();
      Faults.sleep(lockedNanos);
      return Reply.cancelled(
          held.stream().map(taken -> taken ? "TransactionConflict" : "None").toList());
    }
    try {
      Faults.sleep(lockedNanos);
      return next.send(request);
    } finally {
      unlock(items);
    }
  }

  private Reply sendUnlessLocked(Request request, Next next) throws IOException {
    List<Boolean> held = held(items(request));
    if (!held.contains(true)) {
      return next.send(request);
    }
    rejections.increment();
    Iterator<Boolean> inOrder = held.iterator();
    return request.isCommit()
        ? Reply.error(400, "TransactionConflictException")
        : Faults.leaveUnprocessed(item -> inOrder.next()).exchange(request, next);
  }

  private synchronized List<Boolean> held(List<String> items) {
    return items.stream().map(locked::contains).toList();
  }

  /** Locks all the items if none is held, and returns which were held. */
  private synchronized List<Boolean> tryLock(List<String> items) {
    List<Boolean> held = held(items);
    if (!held.contains(true)) {
      locked.addAll(items);
    }
    return held;
  }

  private synchronized void unlock(List<String> items) {
    items.forEach(locked::remove);
  }

  private static List<String> items(Request request) {
    return request.itemWrites().stream().map(Request::itemOf).toList();
  }
}
