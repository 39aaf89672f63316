package dev.headway.engine.pacing;

import dev.headway.engine.time.Randomness;
import dev.headway.port.Head;

/**
 * One wait for a turn on records that another process is writing. It reads the heads now and then,
 * and so ends early if that process has stopped, or has far less to write than this one.
 */
final class TurnWait {
  /**
   * Two reads that are this many cycles apart, beside their own, span a commit of a busy process.
   */
  private static final double SHORTEST_INTERVAL_CYCLES = 0.7;

  /** How many times the other process's writes a cycle must be queued here to end its turn. */
  private static final double QUEUE_FACTOR = 2.5;

  /**
   * A process that has a turn commits in nearly every cycle. Fewer versions than this in a cycle,
   * for this long, show that the rivals each have a write or two, so that racing them is faster
   * than taking turns.
   */
  private static final double FEW_VERSIONS_A_CYCLE = 0.55;

  private static final int FEW_VERSIONS_CYCLES = 6;

  private final TurnTaking turns;
  private final Randomness random;
  private long endsAt;
  private long readAt;
  private int reads;
  private boolean moved;
  private boolean claimUnused;
  private long newVersions;

  /** Starts a wait of at most that many nanoseconds, on heads that have just been seen. */
  TurnWait(TurnTaking turns, Randomness random, long now, long nanos) {
    this.turns = turns;
    this.random = random;
    this.readAt = now;
    this.endsAt = now + nanos;
  }

  boolean isOver(long now) {
    return now - endsAt >= 0;
  }

  /** Notes what a read found on one of the records. */
  void read(TurnTaking record, Head before, Head found) {
    record.saw(before, found);
    claimUnused |= record.isClaimUnused();
    moved |= !found.token().equals(before.token());
    newVersions = Math.max(newVersions, found.latest() - before.latest());
  }

  /** Returns whether that read shows that no process is using a turn. */
  boolean isIdle(long now) {
    double cycles = (now - readAt) / (double) turns.pauseUnit();
    return !claimUnused
        && (!moved
            || (cycles > FEW_VERSIONS_CYCLES && newVersions < FEW_VERSIONS_A_CYCLE * cycles));
  }

  /** Returns the pause before the next read, or before the claim if the wait is over by then. */
  Pause next(long now, int queued) {
    if (reads > 0
        && !claimUnused
        && queued > 1
        && queued * (double) (now - readAt) > QUEUE_FACTOR * newVersions * turns.pauseUnit()) {
      endsAt = now;
    }
    readAt = now;
    moved = false;
    claimUnused = false;
    newVersions = 0;
    // The reads come in pairs, and all rivals together make about four in a cycle.
    double cycles = reads++ % 2 == 1 ? 0 : turns.rivals() * random.between(0.25, 0.75);
    long nanos = (long) (turns.pauseUnit() * Math.max(SHORTEST_INTERVAL_CYCLES, cycles));
    return new Pause.Time(
        nanos + 2 * turns.pauseUnit() > endsAt - now ? Math.max(0, endsAt - now) : nanos);
  }
}
