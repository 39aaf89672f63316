package dev.headway.inmemory;

import dev.headway.port.CommitResult;
import dev.headway.port.StoreUnavailableException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * What a test has told an {@link InMemoryStorage} to do to its next commits, in order. Thread-safe.
 */
public final class Mishaps {
  private final Queue<Mishap> next = new ConcurrentLinkedQueue<>();
  private volatile boolean down;
  final LongAdder conflicts = new LongAdder();

  /** Decides one commit's fate. */
  private interface Mishap {
    CommitResult befall(Supplier<CommitResult> commit, Runnable rival);
  }

  Mishaps() {}

  /** Throttles the next commit. The library tries again. */
  public void failNextCommit() {
    next.add((commit, rival) -> new CommitResult.TryAgain(mishap("throttled")));
  }

  /** Makes the next commit lose to a rival who changes nothing, so that its function runs again. */
  public void conflictOnNextCommit() {
    next.add(
        (commit, rival) -> {
          rival.run();
          return commit.get();
        });
  }

  /** Applies the next commit and loses its reply. The library finds out that it landed. */
  public void loseNextReply() {
    loseNextReply(false);
  }

  /**
   * Like {@link #loseNextReply()}, and then goes {@link #down}: the caller's outcome is unknown.
   */
  public void loseNextReplyAndGoDown() {
    loseNextReply(true);
  }

  /**
   * Makes commits, reports and reads of heads and of the stream fail until {@link #heal()}. Calls
   * run into their deadlines.
   */
  public void down() {
    down = true;
  }

  /** Ends an outage, and forgets the mishaps that have not happened. */
  public void heal() {
    next.clear();
    down = false;
  }

  CommitResult commit(Supplier<CommitResult> commit, Runnable rival) {
    if (down) {
      return new CommitResult.TryAgain(mishap("down"));
    }
    Mishap mishap = next.poll();
    return mishap == null ? commit.get() : mishap.befall(commit, rival);
  }

  void checkUp() {
    if (down) {
      throw mishap("down");
    }
  }

  private void loseNextReply(boolean thenDown) {
    next.add(
        (commit, rival) -> {
          var unused = commit.get();
          down = thenDown;
          return new CommitResult.Unknown(mishap("losing a reply"));
        });
  }

  private static StoreUnavailableException mishap(String what) {
    return new StoreUnavailableException(
        "the in-memory storage is " + what + ", as it was told to be", null);
  }
}
