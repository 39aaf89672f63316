package dev.headway.engine.heads;

import dev.headway.engine.history.HistoryJob;
import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.history.JournalTrimmer;
import dev.headway.engine.pacing.Pacer;
import dev.headway.engine.pacing.Pause;
import dev.headway.engine.time.Timing;
import dev.headway.events.Event;
import dev.headway.port.Add;
import dev.headway.port.Commit;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.Journal;
import dev.headway.port.RecordKey;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One commit loop's lease on its records' cached heads, and every way in which it learns of them.
 */
public final class LeasedHeads {
  private static final long LONGEST_LEASE_WAIT = Duration.ofMillis(400).toNanos();

  private final List<RecordKey> keys;
  private final HeadCache cache;
  private final VersionStore store;
  private final HistoryWriter history;
  private final Timing timing;
  private final Pacer pacer;
  private HeadCache.@Nullable Lease lease;
  private List<CachedHead> heads = List.of();
  private long leaseWait = LONGEST_LEASE_WAIT / 16;

  public LeasedHeads(
      List<RecordKey> keys,
      HeadCache cache,
      VersionStore store,
      HistoryWriter history,
      Timing timing,
      Pacer pacer) {
    this.keys = keys;
    this.cache = cache;
    this.store = store;
    this.history = history;
    this.timing = timing;
    this.pacer = pacer;
  }

  /** Returns the cached heads; none unless the lease is held. */
  public List<CachedHead> list() {
    return heads;
  }

  /**
   * Takes the lease, after any other loop that wants one of its records; or returns what to wait
   * for.
   *
   * @param adding whether the first write is likely to take the shortcut
   * @param pruned whether its type keeps only its last versions
   */
  public Optional<Pause> acquire(boolean adding, boolean pruned) {
    if (lease != null && !heads.isEmpty() && lease.isWanted()) {
      release();
    }
    if (lease != null && !lease.granted.isDone()) {
      // One stuck record must not hold the others up through this loop, so their writers go first.
      release();
      leaseWait = Math.min(2 * leaseWait, LONGEST_LEASE_WAIT);
    }
    if (lease == null) {
      lease = cache.lease(keys);
    }
    if (!lease.granted.isDone()) {
      // A loop with one record holds nobody up, and so keeps its place.
      return Optional.of(
          new Pause.Event(lease.granted, keys.size() > 1 ? leaseWait : Pause.FOR_EVER));
    }
    if (heads.isEmpty()) {
      heads = lease.heads;
      pacer.begin(heads.stream().map(head -> head.pacing).toList());
      for (int i = 0; i < heads.size(); i++) {
        heads.get(i).leased(now(), pruned);
        heads.get(i).known = pacer.trustsCache(i, heads.get(i).known, adding);
      }
    }
    return Optional.empty();
  }

  public void release() {
    if (lease != null) {
      lease.release();
    }
    lease = null;
    heads = List.of();
  }

  /** Makes the next commit start from heads that the store gives. */
  public void forget() {
    heads.forEach(head -> head.known = false);
  }

  /**
   * Gets a head for each record that has none worth deciding on, and returns whether that took a
   * request.
   *
   * @param creating whether the first write expects to find no record
   * @param others read in the same request, unless someone else is reading them
   */
  public boolean obtain(boolean creating, List<SharedRead> others) {
    boolean claimed = false;
    List<Integer> toRead = new ArrayList<>();
    for (int i = 0; i < heads.size(); i++) {
      CachedHead cached = heads.get(i);
      Pacer.Source source = pacer.source(i);
      cached.known |= source == Pacer.Source.GUESS_OR_READ && creating && !cached.head().exists();
      if (!cached.known && source.claims()) {
        take(i, source, claim(cached.key(), source));
        timing.events().emit(() -> new Event.Claimed(cached.key().type()));
        claimed = true;
      } else if (!cached.known) {
        toRead.add(i);
      }
    }
    List<SharedRead> ours =
        others.isEmpty() ? others : others.stream().filter(SharedRead::startReading).toList();
    try {
      read(toRead, ours);
    } finally {
      ours.forEach(SharedRead::endReading);
    }
    return claimed || !toRead.isEmpty();
  }

  /** Reads all the heads again. */
  public void refresh() {
    read(IntStream.range(0, heads.size()).boxed().toList(), List.of());
  }

  /**
   * Returns the jobs that give everything on a record's head its item, and starts those that are
   * missing.
   */
  public List<HistoryJob> storeCarried(int record) {
    CachedHead cached = heads.get(record);
    return cached.carried().store(cached.head().entries(), history::checkAndWrite);
  }

  /**
   * Takes in a record's part of a commit that has landed, and starts on the items of what its head
   * carries.
   *
   * @param unwritten the commit's entries that are still to be written
   * @param written those that it has written itself
   * @param sentAt when it was first sent
   * @param later the head that was seen after it, if any
   */
  public void landed(
      int record,
      Commit commit,
      List<Entry> unwritten,
      List<Entry> written,
      long sentAt,
      @Nullable Head later) {
    CachedHead cached = heads.get(record);
    Pacer.HistoryDelay delay = pacer.won(record, commit.base());
    cached.committed(commit.next(), now());
    List<Entry> onHead = cached.head().entries();
    cached
        .carried()
        .add(
            unwritten.isEmpty() ? written : unwritten,
            history.write(unwritten, sentAt, delay.write()));
    cached.carried().retain(onHead);
    cached
        .carried()
        .store(onHead, inherited -> history.checkAndWrite(inherited, sentAt, delay.check()));
    if (later != null) {
      cached.found(later, now());
    }
  }

  /**
   * Takes in an add that has landed, and starts on its own items. Those of other writers are left
   * to whoever trims them. An entry that has left the head has its items already.
   *
   * @param head the one that it left, or a later one
   * @param sentAt when it was first sent
   */
  public void added(Add add, Head head, long sentAt, JournalTrimmer trimmer) {
    CachedHead cached = heads.get(0);
    Pacer.AfterAdd after = pacer.added(add, head);
    cached.found(head, now());
    List<Entry> onHead = cached.head().entries();
    List<Entry> own =
        onHead.stream().filter(each -> each.commitId().equals(add.addition().commitId())).toList();
    cached.carried().retain(onHead);
    cached.carried().add(own, history.write(own, sentAt, after.writeDelay()));
    // Without its entry, what it pruned is known only to lie between the two heads' floors.
    Optional<Journal.Applied> entry = head.journal().find(add.addition().commitId());
    history.prune(
        add.key(),
        entry.map(Journal.Applied::floorBefore).orElse(add.seen().floor()),
        entry
            .map(found -> Math.min(found.floorAfter(), found.versions().get(0).number()))
            .orElse(head.floor()));
    trimmer.start(
        add.key(),
        head,
        after.entriesToTrim(),
        after.trimLooksFirst(),
        entries ->
            cached
                .carried()
                .store(entries, inherited -> history.checkAndWrite(inherited, sentAt, 0)));
  }

  /**
   * Takes in the heads that were found after a commit had lost.
   *
   * @param add the same, if it took the shortcut
   */
  public void lost(Map<RecordKey, Head> found, @Nullable Add add) {
    for (int i = 0; i < heads.size(); i++) {
      CachedHead cached = heads.get(i);
      Head head = found.get(cached.key());
      if (head != null) {
        if (add == null) {
          pacer.lost(i, cached.head(), head);
        } else {
          pacer.addLost(add, head);
        }
        cached.found(head, now());
      }
    }
  }

  private void read(List<Integer> records, List<SharedRead> others) {
    if (records.isEmpty() && others.isEmpty()) {
      return;
    }
    List<RecordKey> wanted = new ArrayList<>();
    records.forEach(record -> wanted.add(keys.get(record)));
    others.forEach(other -> wanted.add(other.key()));
    Iterator<Head> found = store.heads(wanted, pacer.attemptTimeout()).iterator();
    records.forEach(record -> take(record, Pacer.Source.READ, found.next()));
    others.forEach(other -> other.found(found.next()));
  }

  private Head claim(RecordKey key, Pacer.Source source) {
    return store
        .journals()
        .filter(any -> source == Pacer.Source.MARKED_CLAIM)
        .map(journals -> journals.markedClaim(key, pacer.attemptTimeout()))
        .orElseGet(() -> store.claim(key, pacer.attemptTimeout()));
  }

  private void take(int record, Pacer.Source source, Head found) {
    pacer.obtained(record, source, heads.get(record).head(), found);
    heads.get(record).found(found, now());
  }

  private long now() {
    return timing.scheduler().nanoTime();
  }
}
