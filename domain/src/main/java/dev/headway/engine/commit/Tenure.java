package dev.headway.engine.commit;

import dev.headway.engine.backlog.Backlog;
import dev.headway.engine.backlog.Shipment;
import dev.headway.events.Event;
import dev.headway.port.Commit;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lane's hold on its records: the lease of their tracks, and what it learns of their heads. */
final class Tenure {
  private static final long LONGEST_LEASE_WAIT = Duration.ofMillis(400).toNanos();
  private static final long MAX_YIELD_NANOS = Duration.ofMillis(3).toNanos();

  private final List<RecordKey> keys;
  private final Workshop workshop;
  private final Scheduler scheduler;
  private final Backlog backlog;
  private Tracks.@Nullable Lease lease;
  private List<Track> tracks = List.of();
  private long leaseWait = LONGEST_LEASE_WAIT / 16;

  Tenure(List<RecordKey> keys, Workshop workshop) {
    this.keys = keys;
    this.workshop = workshop;
    this.scheduler = workshop.timing().scheduler();
    this.backlog = workshop.backlog();
  }

  /** Returns the tracks; none unless they are held. */
  List<Track> tracks() {
    return tracks;
  }

  /**
   * Takes the tracks, or returns what to wait for.
   *
   * @param mayShare whether nothing rests on them, so that a lane that wants one may go first
   */
  @Nullable Pause acquire(boolean mayShare) {
    if (lease != null && mayShare && !tracks.isEmpty() && lease.wanted()) {
      release();
    }
    if (lease != null && !lease.granted.isDone()) {
      // One stuck record must not hold the others up through this lane, so their writers go first.
      release();
      leaseWait = Math.min(2 * leaseWait, LONGEST_LEASE_WAIT);
    }
    if (lease == null) {
      lease = workshop.tracks().lease(keys);
    }
    if (!lease.granted.isDone()) {
      // A lane with one record holds nobody up, and so keeps its place in the line.
      return new Pause.Event(lease.granted, keys.size() > 1 ? leaseWait : Pause.FOR_EVER);
    }
    if (tracks.isEmpty()) {
      tracks = lease.tracks;
      tracks.forEach(track -> track.resume(scheduler.nanoTime()));
    }
    return null;
  }

  void release() {
    if (lease != null) {
      lease.release();
    }
    lease = null;
    tracks = List.of();
  }

  void forget() {
    tracks.forEach(Track::forget);
  }

  /**
   * Gets a head for each record that has none worth deciding on, and returns whether that took a
   * request.
   *
   * @param creating whether the first write expects to find no record
   */
  boolean obtainHeads(BooleanSupplier creating, Duration timeout) {
    boolean asked = false;
    List<Track> toRead = new ArrayList<>();
    for (Track track : tracks) {
      if (!track.known() && track.rivalry.mustClaim()) {
        Head head = workshop.store().claim(track.key, timeout);
        track.rivalry.claimed(head);
        workshop.timing().events().emit(() -> new Event.Claimed(track.key.type()));
        track.learn(head, scheduler.nanoTime());
        asked = true;
      } else if (!track.known() && track.cached() && creating.getAsBoolean()) {
        track.guessAbsent();
      }
      if (!track.known()) {
        toRead.add(track);
      }
    }
    List<RequiredIndexes.OfType> lists =
        workshop.requiredIndexes().unread(keys).stream()
            .filter(RequiredIndexes.OfType::startReading)
            .toList();
    try {
      read(toRead, lists, timeout);
    } finally {
      lists.forEach(RequiredIndexes.OfType::endReading);
    }
    return asked || !toRead.isEmpty();
  }

  /** Reads the heads of these tracks and of these lists, in one request. */
  void read(List<Track> toRead, List<RequiredIndexes.OfType> lists, Duration timeout) {
    if (toRead.isEmpty() && lists.isEmpty()) {
      return;
    }
    List<RecordKey> wanted =
        Stream.concat(toRead.stream().map(track -> track.key), lists.stream().map(list -> list.key))
            .toList();
    Iterator<Head> heads = workshop.store().heads(wanted, timeout).iterator();
    toRead.forEach(track -> track.observe(heads.next(), scheduler.nanoTime()));
    lists.forEach(list -> list.found(heads.next()));
  }

  /** Takes in a commit that met a transaction's lock, and returns whether to claim the records. */
  boolean lockedOut(long now) {
    tracks.forEach(track -> track.rivalry.lockedOut(now));
    return tracks.stream().anyMatch(track -> track.rivalry.mustClaim());
  }

  /** Returns the shipments that must arrive before the batch may leave. */
  List<Shipment> obstacles(Batch batch) {
    List<Shipment> obstacles = new ArrayList<>(backlog.inTheWay());
    for (int i = 0; i < tracks.size(); i++) {
      Track track = tracks.get(i);
      if (batch.drafts().get(i).overloaded(batch.carries())) {
        // The head may be an old memory, and its versions erased since.
        long longAgo = scheduler.nanoTime() - 2 * Backlog.GRACE.toNanos();
        track.cargo.load(
            track.head(),
            List.of(),
            Shipment.STORED,
            inherited -> backlog.ship(inherited, true, longAgo, 0));
        obstacles.addAll(track.cargo.shipments());
      }
    }
    return obstacles;
  }

  /** Takes in a commit that landed, and returns the nanoseconds to leave to rivals. */
  long landed(Flight done, long now) {
    long opening = 0;
    for (int i = 0; i < tracks.size(); i++) {
      Track track = tracks.get(i);
      Commit commit = done.commits.get(i);
      // Unless a transaction has returned, its markers may be invisible, and are checked like a
      // rival's.
      List<Entry> own =
          done.batch.carries() || !done.conflicted()
              ? done.batch.drafts().get(i).entries()
              : List.of();
      // Callers wait for the next commit and not for history, so that goes out first.
      long yieldNanos = Math.min(track.rivalry.cycle() / 3, MAX_YIELD_NANOS);
      Shipment shipment =
          done.batch.carries()
              ? backlog.ship(own, false, done.departedAt, yieldNanos)
              : Shipment.STORED;
      track.cargo.load(
          commit.next(),
          own,
          shipment,
          inherited -> backlog.ship(inherited, true, done.departedAt, yieldNanos));
      // An erase deletes the items itself.
      if (commit.next().newest() != null
          && commit.next().newest().life() != StoredVersion.Life.ERASED) {
        backlog.prune(
            track.key,
            commit.base().floor(),
            Math.min(commit.next().floor(), commit.base().latest() + 1));
      }
      track.cacheWas(true);
      track.committed(commit.next(), now);
      track.learn(done.heads().getOrDefault(track.key, commit.next()), now);
      opening = Math.max(opening, track.rivalry.won(now));
    }
    return opening;
  }

  /**
   * Takes in a commit that lost. Returns the nanoseconds until a claim; empty to go on with its
   * heads.
   */
  OptionalLong lost(Flight done, long now) {
    long pause = 0;
    for (Track track : tracks) {
      Head base = track.head();
      Head head = done.heads().get(track.key);
      if (head != null) {
        boolean raced = !track.cached() && !head.token().equals(base.token());
        track.observe(head, now);
        pause =
            Math.max(
                pause, raced ? track.rivalry.lost(base, head, now, workshop.timing().chance()) : 0);
      }
    }
    if (tracks.stream().noneMatch(track -> track.rivalry.mustClaim())) {
      return OptionalLong.empty();
    }
    forget();
    return OptionalLong.of(pause);
  }
}
