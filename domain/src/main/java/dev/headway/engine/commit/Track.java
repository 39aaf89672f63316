package dev.headway.engine.commit;

import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.time.Duration;

/** What this instance knows of one record. Only the lane that leases it touches it. */
final class Track {
  private static final int FOOTPRINT = 700;

  /**
   * A table can go back to a backup unnoticed, if that has the head that was last seen; but not
   * this fast.
   */
  private static final long ITEMS_TRUSTED_NANOS = Duration.ofMinutes(1).toNanos();

  final RecordKey key;
  final Cargo cargo = new Cargo();
  final Rivalry rivalry = new Rivalry();

  private final CacheOdds odds = new CacheOdds(2);
  private final CacheOdds instanceOdds;
  private Head head = Head.NONE;
  private boolean known;
  private boolean cached;
  private long learnedAt;

  Track(RecordKey key, CacheOdds instanceOdds) {
    this.instanceOdds = instanceOdds;
    this.key = key;
  }

  /** Returns the last head seen; with none, the guess that there is no record. */
  Head head() {
    return head;
  }

  /** Returns whether the head is worth deciding on. */
  boolean known() {
    return known;
  }

  /** Returns whether the head is a memory or a guess, so that finding it stale is no lost race. */
  boolean cached() {
    return cached;
  }

  /** Starts a lease. */
  void resume(long now) {
    if (now - learnedAt > ITEMS_TRUSTED_NANOS) {
      cargo.clear();
    }
    cached = !known || now - learnedAt > rivalry.cycle();
    known &= !cached || odds.trusts(instanceOdds);
    if (cached) {
      rivalry.idled();
    }
  }

  /** Takes it that there is no head, unless one has been seen. */
  void guessAbsent() {
    known |= !head.exists();
  }

  /**
   * Takes in a head that was found in the store. Unless it shows the commit that was last seen, the
   * table may have gone back to a backup, which lacks items that were known to exist.
   */
  void learn(Head current, long now) {
    if (!current.shows(head.token().commitId())) {
      cargo.clear();
    }
    committed(current, now);
  }

  /** Takes in the head that this instance's commit left. */
  void committed(Head current, long now) {
    head = current;
    known = true;
    cached = false;
    learnedAt = now;
  }

  /** Like {@link #learn} for a head that tests the cached one. */
  void observe(Head current, long now) {
    cacheWas(current.token().equals(head.token()));
    learn(current, now);
  }

  /** Notes whether the head was current, if it came from the cache. */
  void cacheWas(boolean current) {
    if (cached && head.exists()) {
      odds.note(current);
      instanceOdds.note(current);
    }
  }

  void forget() {
    known = false;
  }

  /** Returns about how much heap this takes. */
  long footprint() {
    long bytes = FOOTPRINT + 2L * key.id().length() + head.state().footprint();
    for (StoredVersion version : head.carried()) {
      bytes += version.number() == head.latest() ? 0 : version.footprint();
    }
    for (Marker marker : head.riding()) {
      bytes += marker.footprint() + 2L * marker.requestId().length();
    }
    return bytes;
  }
}
