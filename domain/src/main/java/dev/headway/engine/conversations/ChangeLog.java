package dev.headway.engine.conversations;

import dev.headway.internal.encoding.BinaryReader;
import dev.headway.internal.encoding.BinaryWriter;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.state.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The edits and drops of a conversation's latest commits, which its head names for pollers.
 *
 * @param since it has every change of the commits after this one
 * @param through the last of those commits. Unless that is the head's, an earlier release has
 *     committed since
 * @param changes oldest first
 */
record ChangeLog(long since, long through, List<Changed> changes) {
  /** It keeps so many changes, and at least all those of the last commit. */
  private static final int KEPT = 16;

  /**
   * One change.
   *
   * @param number the message; for a drop, the last that stays
   * @param revision the message's from then on; 0 for a drop
   * @param erases whether that revision has no content
   */
  record Changed(long commit, long number, long revision, boolean erases) {
    Changed(long commit, long number, long revision) {
      this(commit, number, revision, false);
    }

    boolean drops() {
      return revision == 0;
    }
  }

  /** Returns the log of a conversation whose last commit has that number. */
  static ChangeLog of(Summary summary, long latest) {
    return stored(summary)
        .filter(log -> log.through == latest)
        .orElseGet(() -> new ChangeLog(latest, latest, List.of()));
  }

  /** Returns whether the last commit has kept the log, and so the names of the artifacts. */
  static boolean isKept(Summary summary, long latest) {
    return stored(summary).map(ChangeLog::through).orElse(0L) == latest;
  }

  /** Returns the last commit that has, or may have, changed a message. */
  long lastChange() {
    return changes.isEmpty() ? since : changes.get(changes.size() - 1).commit;
  }

  /** Returns the changes after that commit; empty if they are not all known. */
  Optional<List<Changed>> after(long commit) {
    return commit < since || commit > through
        ? Optional.empty()
        : Optional.of(changes.stream().filter(change -> change.commit > commit).toList());
  }

  /**
   * Returns whether a later revision of that message has been committed, as by a transaction that
   * is half visible.
   */
  boolean outdates(StoredMessage message) {
    return changes.stream()
        .anyMatch(
            change -> change.number == message.number() && change.revision > message.revision());
  }

  /** Returns the log with more changes of its last commit, or of the next. */
  ChangeLog with(long commit, List<Changed> more) {
    Deque<Changed> kept = new ArrayDeque<>(changes);
    for (Changed next : more) {
      kept.removeIf(earlier -> earlier.number == next.number && earlier.drops() == next.drops());
      kept.add(next);
    }
    long complete = since;
    while (kept.size() > KEPT && kept.element().commit < commit) {
      complete = kept.remove().commit;
    }
    return new ChangeLog(complete, commit, List.copyOf(kept));
  }

  /** Each commit and number is written as its difference from the one before. */
  Value toValue() {
    BinaryWriter out = new BinaryWriter();
    out.count(since);
    out.count(through);
    out.count(changes.size());
    Changed before = new Changed(since, 0, 0);
    for (Changed change : changes) {
      out.count(change.commit - before.commit);
      out.signed(change.number - before.number);
      out.count(2 * change.revision + (change.erases ? 1 : 0));
      before = change;
    }
    return new Value.Bytes(out.toBytes());
  }

  private static Optional<ChangeLog> stored(Summary summary) {
    if (!(summary.state().get(Summary.CHANGES) instanceof Value.Bytes bytes)) {
      return Optional.empty();
    }
    BinaryReader in = new BinaryReader(bytes.value());
    long since = in.count();
    long through = in.count();
    List<Changed> changes = new ArrayList<>();
    Changed before = new Changed(since, 0, 0);
    for (int left = in.length(); left > 0; left--) {
      long commit = before.commit + in.count();
      long number = before.number + in.signed();
      long revision = in.count();
      before = new Changed(commit, number, revision / 2, revision % 2 == 1);
      changes.add(before);
    }
    return Optional.of(new ChangeLog(since, through, changes));
  }
}
