package dev.headway.engine.pacing;

import dev.headway.engine.codec.Source;
import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.port.Add;
import dev.headway.port.Head;
import dev.headway.port.RecordLockedException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Paces by what it measures: how long commits take, how often cached heads are current, and how
 * many rivals there are.
 */
final class AdaptivePacer implements Pacer {
  private static final long BUSY_HISTORY_DELAY = Duration.ofMillis(3).toNanos();
  private static final long LONGEST_WRITE_DELAY = Duration.ofMillis(25).toNanos();
  private static final long LONGEST_CHECK_DELAY = Duration.ofMillis(150).toNanos();

  /**
   * A call is not sent with less time left than this many slow commits take, or a quarter of its
   * own.
   */
  private static final int COMMITS_OF_MARGIN = 3;

  /** The least margin, for the delays of threads and of the collector, which few commits show. */
  private static final long SHORTEST_MARGIN = Duration.ofMillis(100).toNanos();

  private final Timing timing;
  private final InstancePacing instance;
  private final Backoff backoff;
  private final BatchDelay batchDelay = new BatchDelay();
  private List<RecordPacing> records = List.of();

  /** The longest pause that the records of the last commit ask for. */
  private long pause;

  private @Nullable TurnWait turnWait;

  /**
   * Whether this loop has claimed a record for its next commit, and so waits for no other claimer.
   */
  private boolean claimed;

  AdaptivePacer(Timing timing, InstancePacing instance) {
    this.timing = timing;
    this.instance = instance;
    this.backoff = new Backoff(timing.random());
  }

  @Override
  public void begin(List<RecordPacing> leased) {
    records = leased;
  }

  @Override
  public boolean trustsCache(int index, boolean known, boolean adding) {
    RecordPacing record = records.get(index);
    record.fromCache = !known || now() - record.seenAt > record.turns.cycle();
    if (record.fromCache) {
      record.turns.idled();
    }
    record.adding = adding;
    if (!known || !record.fromCache) {
      return known;
    }
    if (!adding || record.adds.isShutOut()) {
      return record.hits.trusts(instance.hits);
    }
    return record.adds.hits.trusts(instance.addHits)
        && !record.adds.wouldBeTrimmed(now() - record.seenAt, record.turns.cycle());
  }

  @Override
  public Source source(int index) {
    RecordPacing record = records.get(index);
    if (record.turns.mustClaim()) {
      boolean due =
          (turnWait == null || turnWait.isOver(now()))
              && (claimed || record.claimer.remaining(now()) == 0);
      return !due
          ? Source.READ
          : record.turns.isTooSlowForItsTurns() ? Source.MARKED_CLAIM : Source.CLAIM;
    }
    return record.fromCache ? Source.GUESS_OR_READ : Source.READ;
  }

  @Override
  public void obtained(int index, Source source, Head remembered, Head found) {
    RecordPacing record = records.get(index);
    if (source.claims()) {
      record.turns.claimed(found);
      record.claimer.claimed(found);
      claimed = true;
      record.fromCache = false;
    } else if (turnWait != null && record.turns.mustClaim()) {
      turnWait.read(record.turns, remembered, found);
    }
    boolean shutOut = record.adds.isShutOut();
    seenForAdds(record, remembered, found, 0);
    if (shutOut && !record.adds.isShutOut()) {
      // Nobody but adders is writing, so there is no turn to wait for.

      record.turns.foundIdle();
    }
    seen(record, remembered, found.token().equals(remembered.token()));
  }

  @Override
  public Optional<Pause> awaitTurn(int queued, Deadline firstInQueue) {
    Optional<Pause> forClaimer = awaitClaimer(firstInQueue);
    if (turnWait != null && mustClaim() && (!turnWait.isIdle(now()) || forClaimer.isPresent())) {
      Pause untilRead = turnWait.next(now(), queued);
      return untilRead.nanos() > 0
          ? Optional.of(untilRead)
          : forClaimer.or(() -> Optional.of(untilRead));
    }
    if (forClaimer.isPresent()) {
      return forClaimer;
    }
    if (turnWait != null) {
      records.forEach(record -> record.turns.foundIdle());
    }
    turnWait = null;
    return Optional.empty();
  }

  @Override
  public void batchBegins(int queued) {
    batchDelay.resume(queued);
  }

  @Override
  public boolean leavesTime(Deadline deadline) {
    return deadline.remaining()
        >= Math.min(
            Math.max(SHORTEST_MARGIN, COMMITS_OF_MARGIN * instance.commitNanos()),
            deadline.length() / 4);
  }

  @Override
  public boolean isContended(int index) {
    // Adders wait for a claimer, and each of them would be billed for what it leaves on the head.
    return records.get(index).turns.contending() && !records.get(index).adds.sawAdds(now());
  }

  @Override
  public Duration attemptTimeout() {
    return backoff.attemptTimeout();
  }

  @Override
  public void answered(long nanos) {
    instance.timed(nanos);
    records.forEach(record -> record.turns.timed(nanos));
  }

  @Override
  public HistoryDelay won(int index, Head base) {
    RecordPacing record = records.get(index);
    seen(record, base, true);
    record.adds.won();
    long delay =
        historyDelay(
            record.turns.contending() ? 0 : record.turns.sinceLastWin(now()), record.turns.cycle());
    pause = Math.max(pause, record.turns.won(now()));
    return new HistoryDelay(
        Math.min(delay, LONGEST_WRITE_DELAY), Math.min(delay, LONGEST_CHECK_DELAY));
  }

  /**
   * Callers wait for the next commit and not for history, so that goes out first. Beyond that, the
   * items need only exist in time for this record's next commit.
   */
  private static long historyDelay(long sinceLastWrite, long cycle) {
    return Math.max(Math.min(cycle / 3, BUSY_HISTORY_DELAY), sinceLastWrite / 3 - cycle);
  }

  @Override
  public Pause afterWin(int queued, int answered) {
    Pause forCallers = batchDelay.after(queued, answered, records.get(0).turns.cycle());
    long opening = takePause();
    // A timed pause would end with the empty queue, and writers in a loop would leave no opening.
    return opening > 0 ? new Pause.Callers(Integer.MAX_VALUE, opening) : forCallers;
  }

  @Override
  public void lost(int index, Head base, Head found) {
    RecordPacing record = records.get(index);
    boolean moved = !found.token().equals(base.token());
    if (moved && !record.fromCache) {
      pause = Math.max(pause, record.turns.lost(base, found, now(), timing.random()));
    }
    seenForAdds(record, base, found, 0);
    seen(record, base, !moved);
  }

  @Override
  public Optional<Pause> afterLoss(Deadline firstInQueue) {
    // It keeps time for several more tries.
    long nanos = Math.min(takePause(), firstInQueue.remaining() / 3);
    turnWait =
        mustClaim() ? new TurnWait(records.get(0).turns, timing.random(), now(), nanos) : null;
    return Optional.ofNullable(turnWait)
        .map(wait -> wait.next(now(), 0))
        .or(() -> awaitClaimer(firstInQueue));
  }

  @Override
  public boolean startsOver(Throwable cause, boolean add) {
    if (cause instanceof RecordLockedException) {
      records.forEach(record -> record.turns.lockedOut(now()));
      return mustClaim();
    }
    if (add) {
      adds().spacing.throttled(now(), cycle(), timing.random());
    }
    return add;
  }

  @Override
  public long addLead() {
    return adds().lead();
  }

  @Override
  public boolean prefersShortcut(Add add) {
    return adds().prefersShortcut(add, now());
  }

  @Override
  public Optional<Pause> beforeSending(boolean add, Deadline firstInQueue) {
    if (add) {
      return pauseWithin(firstInQueue, adds().spacing.untilNext(now()));
    }
    boolean outrun = false;
    for (RecordPacing record : records) {
      if (!claimed && record.adds.wouldOutrunACommit(now() - record.seenAt, record.turns.cycle())) {
        record.turns.outrun(now());
        outrun = true;
      }
    }
    turnWait = outrun ? null : turnWait;
    return outrun ? Optional.of(Pause.NONE) : Optional.empty();
  }

  @Override
  public boolean hasClaimed() {
    return claimed;
  }

  @Override
  public AfterAdd added(Add add, Head head) {
    RecordPacing record = records.get(0);
    long behind = Math.max(0, head.latest() - add.seen().latest() - add.addition().parts().size());
    seenForAdds(record, add.seen(), head, 1);
    seen(record, add.seen(), behind == 0);
    long delay =
        Math.min(historyDelay(record.adds.sinceLastAdd(now()), cycle()), LONGEST_WRITE_DELAY);
    record.adds.won();
    record.turns.added();
    record.adds.added(behind, now());
    record.adds.spacing.added(now(), cycle(), timing.random());
    double inACycle = record.adds.entriesIn(cycle());
    boolean last = head.token().lastAdd().equals(add.addition().commitId());
    int toTrim = last ? JournalLength.toTrim(head, inACycle) : 0;
    boolean throttled = record.adds.spacing.isActive();
    // Where adds are frequent, a trim will soon need the items.
    return new AfterAdd(
        inACycle < 0.5 && !throttled ? delay : 0,
        toTrim,
        throttled && JournalLength.overlapsLastTrim(toTrim));
  }

  @Override
  public void addLost(Add add, Head found) {
    RecordPacing record = records.get(0);
    boolean fromCache = record.fromCache;
    seenForAdds(record, add.seen(), found, 0);
    seen(record, add.seen(), false);
    if (!fromCache) {
      record.adds.lost(add, found);
    }
    if (record.adds.isShutOut() && record.turns.isSlow()) {
      record.turns.outrun(now());
    }
  }

  @Override
  public Pause afterFailure(@Nullable Throwable cause) {
    return new Pause.Time(backoff.failed(cause));
  }

  @Override
  public void succeeded() {
    claimed = false;
    backoff.succeeded();
  }

  private void seen(RecordPacing record, Head remembered, boolean wasCurrent) {
    if (record.fromCache && remembered.exists()) {
      record.hits.note(wasCurrent);
      instance.hits.note(wasCurrent);
    }
    record.fromCache = false;
    record.seenAt = now();
  }

  /** Comes before {@link #seen}. */
  private void seenForAdds(RecordPacing record, Head remembered, Head found, int ownEntries) {
    if (record.adding && record.fromCache && remembered.exists()) {
      boolean holds =
          found.token().commitId().equals(remembered.token().commitId())
              && found.token().turn() == remembered.token().turn()
              && found.showsAddsSince(remembered);
      record.adds.hits.note(holds);
      instance.addHits.note(holds);
    }
    record.adds.saw(remembered, found, ownEntries, now() - record.seenAt, now());
    record.claimer.saw(found, now(), cycle());
  }

  /** The claimer's commit is looked for each cycle, or less often in a long wait. */
  private Optional<Pause> awaitClaimer(Deadline firstInQueue) {
    long left = 0;
    for (RecordPacing record : records) {
      left = Math.max(left, claimed ? 0 : record.claimer.remaining(now()));
    }
    if (left == 0) {
      return Optional.empty();
    }
    Optional<Pause> untilRead =
        pauseWithin(
            firstInQueue,
            Math.min(
                left, (long) (Math.max(cycle(), left / 16) * timing.random().between(0.2, 1))));
    if (untilRead.isEmpty()) {
      records.forEach(record -> record.claimer.end(now()));
    }
    return untilRead;
  }

  /** A call spends at most half of its time on pauses for others' sake. */
  private static Optional<Pause> pauseWithin(Deadline deadline, long nanos) {
    return nanos > 0 && deadline.remaining() > nanos + deadline.length() / 2
        ? Optional.of(new Pause.Time(nanos))
        : Optional.empty();
  }

  private AddPacing adds() {
    return records.get(0).adds;
  }

  private long cycle() {
    return records.get(0).turns.cycle() == 0
        ? Math.max(instance.commitNanos(), Duration.ofMillis(1).toNanos())
        : records.get(0).turns.pauseUnit();
  }

  private boolean mustClaim() {
    return records.stream().anyMatch(record -> record.turns.mustClaim());
  }

  private long takePause() {
    long nanos = pause;
    pause = 0;
    return nanos;
  }

  private long now() {
    return timing.scheduler().nanoTime();
  }
}
