package dev.headway.engine.pacing;

import dev.headway.engine.codec.Source;
import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.port.Head;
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
  public boolean trustsCache(int index, boolean known) {
    RecordPacing record = records.get(index);
    record.fromCache = !known || now() - record.seenAt > record.turns.cycle();
    if (record.fromCache) {
      record.turns.idled();
    }
    return known && (!record.fromCache || record.hits.trusts(instance.hits));
  }

  @Override
  public Source source(int index) {
    RecordPacing record = records.get(index);
    if (record.turns.mustClaim()) {
      return turnWait == null || turnWait.isOver(now()) ? Source.CLAIM : Source.READ;
    }
    return record.fromCache ? Source.GUESS_OR_READ : Source.READ;
  }

  @Override
  public void obtained(int index, Source source, Head remembered, Head found) {
    RecordPacing record = records.get(index);
    if (source == Source.CLAIM) {
      record.turns.claimed(found);
      record.fromCache = false;
    } else if (turnWait != null && record.turns.mustClaim()) {
      turnWait.read(record.turns, remembered, found);
    }
    seen(record, remembered, found.token().equals(remembered.token()));
  }

  @Override
  public Optional<Pause> awaitTurn(int queued) {
    if (turnWait != null && mustClaim() && !turnWait.isIdle(now())) {
      return Optional.of(turnWait.next(now(), queued));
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
    return records.get(index).turns.contending();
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
    long sinceLast = record.turns.sinceLastWin(now());
    pause = Math.max(pause, record.turns.won(now()));
    // Callers wait for the next commit and not for history, so that goes out first. Beyond that,
    // the
    // items need only exist in time for this record's next commit.
    long cycle = record.turns.cycle();
    long delay =
        Math.max(
            Math.min(cycle / 3, BUSY_HISTORY_DELAY),
            record.turns.contending() ? 0 : sinceLast / 3 - cycle);
    return new HistoryDelay(
        Math.min(delay, LONGEST_WRITE_DELAY), Math.min(delay, LONGEST_CHECK_DELAY));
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
    seen(record, base, !moved);
  }

  @Override
  public Optional<Pause> afterLoss(Deadline firstInQueue) {
    // It keeps time for several more tries.
    long nanos = Math.min(takePause(), firstInQueue.remaining() / 3);
    turnWait =
        mustClaim() ? new TurnWait(records.get(0).turns, timing.random(), now(), nanos) : null;
    return Optional.ofNullable(turnWait).map(wait -> wait.next(now(), 0));
  }

  @Override
  public boolean lockedOut() {
    records.forEach(record -> record.turns.lockedOut(now()));
    return mustClaim();
  }

  @Override
  public Pause afterFailure(@Nullable Throwable cause) {
    return new Pause.Time(backoff.failed(cause));
  }

  @Override
  public void succeeded() {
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
