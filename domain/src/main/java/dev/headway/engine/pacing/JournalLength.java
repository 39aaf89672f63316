package dev.headway.engine.pacing;

import dev.headway.engine.sizes.Sizes;
import dev.headway.port.Add;
import dev.headway.port.Head;
import dev.headway.port.Journal;
import java.util.List;

/**
 * Chooses when to trim a journal, and how far. Every add is billed by the head's whole size, and
 * every trim is one more write; but an add fails if the last entry that its writer saw has been
 * trimmed.
 */
final class JournalLength {
  /** The fewest entries between two trims. */
  private static final int SHORTEST_STEP = 10;

  /** A step is at least this many cycles, so that one trim ends before the next begins. */
  private static final double STEP_CYCLES = 1.5;

  /** The entries of this many cycles stay, since their writers are still writing their items. */
  private static final double KEPT_CYCLES = 1;

  private JournalLength() {}

  /** Returns whether this add makes the head take another write unit. */
  static boolean costsMore(Add add) {
    long bytes = bytes(add.seen());
    return (bytes + Sizes.journal(add.addition())) / Sizes.WRITE_UNIT_BYTES
        > Sizes.head(add.seen().state()) / Sizes.WRITE_UNIT_BYTES;
  }

  /**
   * Returns how many entries the writer of the journal's last is to trim. It is the one whose
   * versions pass a multiple of the step, so writers need not agree. Steps double, so that those
   * who choose different ones still meet.
   *
   * @param inACycle how many entries land in a cycle
   */
  static int toTrim(Head head, double inACycle) {
    List<Journal.Applied> entries = head.journal().entries();
    long versions = head.latest() - head.base();
    long fixed = Sizes.head(head.state());
    double entryBytes = (bytes(head) - fixed) / (double) entries.size();
    long step = SHORTEST_STEP;
    while (step * entries.size()
        < Math.max(0.75 * SHORTEST_STEP, STEP_CYCLES * inACycle) * versions) {
      step *= 2;
    }
    int own = entries.get(entries.size() - 1).versions().size();
    if (head.latest() / step == (head.latest() - own) / step) {
      return 0;
    }
    // Unless adds are frequent, what else fits the last write unit stays too, for the writers that
    // come seldom.
    double needed = 1 + Math.ceil(KEPT_CYCLES * inACycle);
    double coming = step * entries.size() / (double) versions + 2 * inACycle;
    double units = Math.ceil((fixed + (needed + coming) * entryBytes) / Sizes.WRITE_UNIT_BYTES);
    double fitting = (units * Sizes.WRITE_UNIT_BYTES - fixed) / entryBytes - coming - 1;
    int count = entries.size() - (int) Math.max(needed, own > 1 || inACycle > 1 ? 0 : fitting);
    return 2 * count < coming - 2 * inACycle ? 0 : count;
  }

  /**
   * Returns whether so many entries are more than one step, as when the trim before has not landed
   * yet.
   */
  static boolean overlapsLastTrim(int entries) {
    return entries > SHORTEST_STEP * 4 / 3;
  }

  private static long bytes(Head head) {
    return Sizes.head(head.state())
        + head.journal().entries().stream()
            .mapToLong(entry -> Sizes.journal(entry.addition()))
            .sum();
  }
}
