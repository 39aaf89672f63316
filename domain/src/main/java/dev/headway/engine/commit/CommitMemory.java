package dev.headway.engine.commit;

import java.util.concurrent.atomic.AtomicLong;

/** Bounds the heap that an instance's large commits take until they are answered (rule 10). */
public final class CommitMemory {
  /** A client makes several copies of what it sends. */
  private static final int HEAP_SHARE = 32;

  /** Smaller commits are bounded by the number of waiting writes, and never wait for large ones. */
  private static final long SMALLEST_COUNTED = 4096;

  private final long maxBytes;
  private final AtomicLong used = new AtomicLong();

  public CommitMemory(long heapBytes) {
    this.maxBytes = heapBytes / HEAP_SHARE;
  }

  Share share() {
    return new Share();
  }

  private boolean fits(long taken, long more) {
    return taken == 0 || taken + more <= maxBytes;
  }

  /** One commit loop's part. */
  final class Share {
    private long held;
    private long refused;

    /** Takes that much in place of what it holds, and returns whether there was room. */
    boolean take(long bytes) {
      release();
      boolean counted = bytes >= SMALLEST_COUNTED;
      boolean room =
          !counted
              || fits(
                  used.getAndUpdate(taken -> fits(taken, bytes) ? taken + bytes : taken), bytes);
      held = counted && room ? bytes : 0;
      refused = room ? 0 : bytes;
      return room;
    }

    /** Returns whether what was last refused would be refused again. */
    boolean isStillFull() {
      return refused > 0 && !fits(used.get(), refused);
    }

    void release() {
      if (held > 0) {
        used.addAndGet(-held);
        held = 0;
      }
    }
  }
}
