package dev.headway.engine.pacing;

import dev.headway.port.Add;
import dev.headway.port.Head;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * What one process has learned of the adds to one record, its own and others'. All times are in
 * nanoseconds.
 */
final class AddPacing {
  /** After this many adds in a row have failed, the next is committed, and so takes turns. */
  private static final int MAX_LOSSES = 3;

  /**
   * A writer that has made this many writes and met no other commits its adds, which is a little
   * cheaper.
   */
  private static final int WRITES_ALONE = 8;

  private static final long RIVAL_MEMORY = Duration.ofSeconds(10).toNanos();
  private static final int RECENT_CYCLES = 8;
  private static final double OUTRUNNING_ENTRIES = 0.6;

  /** About how many entries a journal keeps beyond those of the last cycle. */
  private static final int ENTRIES_KEPT = 10;

  private static final long SHORTEST_LEAD = 64;
  private static final long LONGEST_LEAD = 2048;

  final CacheHitRate hits = new CacheHitRate(3, 1);
  final AddSpacing spacing = new AddSpacing();

  private OptionalLong addsSeenAt = OptionalLong.empty();
  private int losses;

  /**
   * Whether the last loss was to other adds, which have gone too far ahead in one of its round
   * trips.
   */
  private boolean tooSlow;

  private int alone;
  private OptionalLong rivalSeenAt = OptionalLong.empty();
  private long lead = SHORTEST_LEAD;

  /** Other writers' entries in a nanosecond. */
  private double rate;

  private OptionalLong addedAt = OptionalLong.empty();

  /** Returns how many versions of other writers an add may land behind. */
  long lead() {
    return lead;
  }

  /** Returns how many entries of other writers land in that time. */
  double entriesIn(long nanos) {
    return rate * nanos;
  }

  /** Returns whether the journal has probably been trimmed past a head of that age. */
  boolean wouldBeTrimmed(long age, long cycle) {
    return entriesIn(age - cycle) >= ENTRIES_KEPT;
  }

  /**
   * Returns whether, as of a head of that age, other processes add so often that a commit without a
   * claim would only fail.
   */
  boolean wouldOutrunACommit(long age, long cycle) {
    return age < RECENT_CYCLES * cycle && entriesIn(cycle) > OUTRUNNING_ENTRIES;
  }

  /** Returns whether a head had a journal lately. */
  boolean sawAdds(long now) {
    return isRecent(addsSeenAt, now);
  }

  /** Returns the time since one of its adds last landed. */
  long sinceLastAdd(long now) {
    return addedAt.isPresent() ? now - addedAt.getAsLong() : Long.MAX_VALUE;
  }

  /** Returns whether its adds keep failing. */
  boolean isShutOut() {
    return losses >= MAX_LOSSES;
  }

  boolean prefersShortcut(Add add, long now) {
    boolean lone =
        !isRecent(rivalSeenAt, now)
            && (alone >= WRITES_ALONE
                || (alone > 0
                    && alone >= add.seen().journal().entries().size()
                    && JournalLength.costsMore(add)));
    return !isShutOut() && !lone;
  }

  /**
   * Notes a head that was found that long after another, with that many of its own entries between.
   */
  void saw(Head before, Head found, int ownEntries, long elapsed, long now) {
    addsSeenAt = found.journal().entries().isEmpty() ? addsSeenAt : OptionalLong.of(now);
    if (!before.exists()) {
      return;
    }
    boolean sameCommit = found.token().commitId().equals(before.token().commitId());
    long entries =
        found.journal().entries().stream()
                .filter(entry -> entry.last().number() > before.latest())
                .count()
            - ownEntries;
    if (!sameCommit || entries > 0) {
      alone = 0;
      rivalSeenAt = OptionalLong.of(now);
    }
    if (sameCommit) {
      // Entries that were trimmed meanwhile are taken to be like those that are left.
      double all =
          entries <= 0
              ? 0
              : entries
                  * Math.max(
                      1,
                      (found.latest() - before.latest())
                          / (double) (found.latest() - found.base()));
      double latest = all / Math.max(1, elapsed);
      rate = rate == 0 ? latest : rate + (latest - rate) / 4;
      losses =
          found.token().turn() == before.token().turn()
                  && ownEntries == 0
                  && isShutOut()
                  && !tooSlow
              ? 0
              : losses;
    }
  }

  /** Notes a commit or an add that has landed. */
  void won() {
    losses = 0;
    alone = Math.min(alone + 1, WRITES_ALONE);
  }

  /** Notes an add that has landed behind that many versions of others. */
  void added(long behind, long now) {
    addedAt = OptionalLong.of(now);
    lead = Math.max(SHORTEST_LEAD, Math.min(LONGEST_LEAD, Math.max(4 * behind, lead - lead / 8)));
  }

  /** Notes an add whose condition has failed. */
  void lost(Add add, Head found) {
    // A claimer is waited for. Any other cause may come again and again.
    losses += found.awaitsClaimer() ? 0 : 1;
    tooSlow =
        found.token().commitId().equals(add.seen().token().commitId())
            && !found.showsAddsSince(add.seen());
    lead =
        found.latest() >= add.limit()
            ? Math.min(LONGEST_LEAD, Math.max(2 * lead, 2 * (found.latest() - add.seen().latest())))
            : lead;
  }

  private static boolean isRecent(OptionalLong time, long now) {
    return time.isPresent() && now - time.getAsLong() < RIVAL_MEMORY;
  }
}
