package dev.headway.engine.pacing;

import dev.headway.engine.time.Randomness;
import dev.headway.port.Head;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * How one process shares a record with others.
 *
 * <p>A process that has just won knows the newest head and would win for ever, without even seeing
 * the rivals that fail behind it. So a process that keeps losing <i>claims</i> the record, which
 * fails the winner's next commit. The winner takes that as the end of its turn, and stays away for
 * a round, in which the others have theirs, before it claims the record back. The claims counted on
 * the head tell it how many rivals there are. Contenders thus take turns, and none sends writes
 * that are sure to fail.
 *
 * <p>All times scale with a <i>cycle</i>, the time that one commit takes.
 */
final class TurnTaking {
  /**
   * A round is this many cycles times a power of the number of rivals. A longer one wastes less on
   * handing over, and makes callers wait longer. With a power of 1, a process that waited longer
   * would count more rivals and wait longer still.
   */
  private static final double ROUND_CYCLES = 16;

  private static final double ROUND_POWER = 0.7;

  /** What a lone claim gets, which may be all that its process wants. */
  private static final double SHORTEST_ROUND_CYCLES = 4;

  /** Other code cannot claim. After this many wins in a row, it is given an opening. */
  private static final int LONGEST_RUN = 64;

  /** After claims whose commits took this long in all and failed, the loss is no chance. */
  private static final long SPOILED_NANOS = Duration.ofMillis(80).toNanos();

  private static final int OPENING_CYCLES = 3;
  private static final long LONGEST_OPENING = Duration.ofMillis(200).toNanos();
  private static final int MAX_LOSS_DOUBLINGS = 5;
  private static final long SHORTEST_CYCLE = Duration.ofMillis(1).toNanos() / 10;
  private static final double LONGEST_PAUSE = 3e9;
  private static final long MEMORY = Duration.ofSeconds(10).toNanos();

  private long cycle;
  private long lastAttempt;
  private int run;
  private int losses;
  private int claimsSinceWin;
  private boolean tooSlow;
  private OptionalLong wonAt = OptionalLong.empty();
  private int lockouts;
  private boolean rivalSeen;
  private long rivalSeenAt;
  private boolean mustClaim;
  private double rivals;
  private long turnAtLoss;
  private boolean claimUnused;

  /** Returns the nanoseconds that a commit has taken lately; 0 before the first. */
  long cycle() {
    return cycle;
  }

  /** Returns the cycle in which pauses are counted, which a timer can still tell from none. */
  long pauseUnit() {
    return Math.max(cycle, SHORTEST_CYCLE);
  }

  /** Returns whether the head should be claimed and not just read. */
  boolean mustClaim() {
    return mustClaim;
  }

  /**
   * Returns whether its claims keep going to waste, because faster rivals do not wait for its
   * commit.
   */
  boolean isTooSlowForItsTurns() {
    return tooSlow;
  }

  /**
   * Returns whether one attempt takes so long that there is no time for races which it would lose.
   */
  boolean isSlow() {
    return lastAttempt >= SPOILED_NANOS;
  }

  /** Returns whether a race has been lost lately. */
  boolean contending() {
    return rivalSeen;
  }

  /** Returns the nanoseconds since a commit last landed. */
  long sinceLastWin(long now) {
    return wonAt.isPresent() ? now - wonAt.getAsLong() : Long.MAX_VALUE;
  }

  /** Returns about how many other processes have claimed the record in a round. */
  double rivals() {
    return rivals;
  }

  /** Notes a head that follows another. */
  void saw(Head before, Head found) {
    claimUnused =
        found.token().commitId().equals(before.token().commitId())
            && (claimUnused || found.token().turn() > before.token().turn());
  }

  /**
   * Returns whether a rival has claimed the record and is known not to have committed yet, as when
   * its function is slow.
   */
  boolean isClaimUnused() {
    return claimUnused;
  }

  /** Notes that nobody is writing the record, so that no claim is needed. */
  void foundIdle() {
    mustClaim = false;
  }

  /** Notes that this process has had nothing to write for a while, which ends its run. */
  void idled() {
    run = 0;
  }

  /** Notes how long it took from having a head to the answer to a commit. */
  void timed(long nanos) {
    lastAttempt = nanos;
    // Quick to fall and slow to rise: one stall must not stretch every turn.
    cycle =
        cycle == 0 || nanos < cycle / 2 ? nanos : cycle + (Math.min(nanos, 2 * cycle) - cycle) / 8;
  }

  /** Returns the nanoseconds to pause after a commit that landed. */
  long won(long now) {
    wonAt = OptionalLong.of(now);
    claimsSinceWin = 0;
    claimUnused = false;
    lockouts = 0;
    losses = 0;
    if (rivalSeen && now - rivalSeenAt > MEMORY) {
      rivalSeen = false;
      tooSlow = false;
      rivals = 0;
    }
    return ++run % LONGEST_RUN == 0 && rivalSeen
        ? Math.min(OPENING_CYCLES * cycle, LONGEST_OPENING)
        : 0;
  }

  /** Returns the nanoseconds to pause after losing a race, from {@code base} to {@code head}. */
  long lost(Head base, Head head, long now, Randomness random) {
    saw(base, head);
    int wins = run;
    run = 0;
    rivalSeen = true;
    rivalSeenAt = now;
    turnAtLoss = head.token().turn();
    long unit = pauseUnit();
    tooSlow |= claimsSinceWin > 1 && claimsSinceWin * lastAttempt >= SPOILED_NANOS;
    if ((tooSlow || isSlow())
        && claimsSinceWin > 0) { // The rivals have had many turns while this one went to waste.
      mustClaim = true;
      return 0;
    }
    if (turnAtLoss > base.token().turn()) {
      mustClaim = true;

      double round = Math.max(SHORTEST_ROUND_CYCLES, ROUND_CYCLES * Math.pow(rivals, ROUND_POWER));
      // A process that got little out of its turn waits less. Even so it leaves each rival three
      // cycles, or the claims of those that got nothing would keep anyone from getting more.
      double due = Math.min(round, 1 + 3 * rivals + 2 * wins * Math.max(1, rivals));
      double cycles = due * (wins > 0 ? random.between(0.9, 1.1) : random.between(0.3, 1.7));

      return (long) Math.min(LONGEST_PAUSE, unit * cycles);
    }
    if (++losses == 1) {
      return 0;
    }
    mustClaim = true;
    return (long)
        random.between(
            0,
            Math.min(
                LONGEST_PAUSE,
                Math.scalb((double) unit, Math.min(losses - 1, MAX_LOSS_DOUBLINGS))));
  }

  /**
   * Notes a commit that a rival's transaction rejected. Such a commit never gets as far as losing,
   * and the rival never learns of it, so the second in a row leads to a claim.
   */
  void lockedOut(long now) {
    rivalSeen = true;
    rivalSeenAt = now;
    mustClaim |= ++lockouts > 1;
  }

  /** Notes that other writes land too often for a commit to come between two. */
  void outrun(long now) {
    rivalSeen = true;
    rivalSeenAt = now;
    mustClaim = true;
  }

  /** Notes an add that has landed, which has used any claim. */
  void added() {
    claimsSinceWin = 0;
  }

  /** Notes the head that a claim returned. */
  void claimed(Head head) {
    claimsSinceWin++;
    claimUnused = false;
    lockouts = 0;
    mustClaim = false;
    // A short wait sees few of the rivals, so the count falls only slowly.
    rivals = Math.max((double) (head.token().turn() - 1 - turnAtLoss), 0.8 * rivals);
  }
}
