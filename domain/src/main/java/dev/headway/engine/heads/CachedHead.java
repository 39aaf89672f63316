package dev.headway.engine.heads;

import dev.headway.engine.pacing.RecordPacing;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import java.time.Duration;

/** What this instance knows of one record. Only the commit loop that holds its lease touches it. */
public final class CachedHead {
  /**
   * A table can go back to a backup unnoticed, if that has the head that was last seen; but not
   * this fast.
   */
  private static final long ITEMS_TRUSTED_NANOS = Duration.ofMinutes(1).toNanos();

  private static final long PRUNED_TRUSTED_NANOS = Duration.ofMillis(250).toNanos();

  private final RecordKey key;
  private final CarriedEntries carried = new CarriedEntries();
  final RecordPacing pacing = new RecordPacing();
  private Head head = Head.NONE;
  private long seenAt;

  /** Whether the head is worth deciding on. */
  boolean known;

  CachedHead(RecordKey key) {
    this.key = key;
  }

  public RecordKey key() {
    return key;
  }

  /** Returns the last head seen; with none, the guess that there is no record. */
  public Head head() {
    return head;
  }

  public CarriedEntries carried() {
    return carried;
  }

  /**
   * Starts a lease.
   *
   * @param pruned whether the record keeps only its last versions. Those that follow an old head
   *     may be gone already, and nothing could then tell the outcome of a write on it that got no
   *     reply (rule 6)
   */
  void leased(long now, boolean pruned) {
    known &= !pruned || now - seenAt < PRUNED_TRUSTED_NANOS;
    if (now - seenAt > ITEMS_TRUSTED_NANOS) {
      carried.clear();
    }
  }

  /**
   * Takes in a head that was found in the store. Unless it shows the commit that was last seen, the
   * table may have gone back to a backup, which lacks items that were known to exist.
   */
  void found(Head current, long now) {
    String last =
        head.token().lastAdd().isEmpty() ? head.token().commitId() : head.token().lastAdd();
    if (!current.shows(last)) {
      carried.clear();
    }
    committed(current, now);
  }

  /** Takes in the head that this instance's commit left. */
  void committed(Head current, long now) {
    head = current;
    known = true;
    seenAt = now;
  }
}
