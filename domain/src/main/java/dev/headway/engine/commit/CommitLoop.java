package dev.headway.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.backlog.Shipment;
import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Events;
import dev.headway.engine.time.Failures;
import dev.headway.engine.time.Timing;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.RecordLockedException;
import dev.headway.port.StoreUnavailableException;
import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes a lane's calls from queued to answered, one step at a time. Only the lane's task runs it.
 */
final class CommitLoop {
  /** Slow functions end a batch early, so that the first of them does not wait for the last. */
  private static final long FOLDING_NANOS = Duration.ofMillis(20).toNanos();

  private final List<RecordKey> keys;
  private final Lane lane;
  private final Workshop workshop;
  private final Scheduler scheduler;
  private final Events events;
  private final Tenure tenure;
  private final Backoff backoff;
  private final Gathering gathering = new Gathering();

  private @Nullable Batch batch;
  private @Nullable Flight flight;
  private @Nullable CompletableFuture<Void> unloading;

  /** The calls up to this arrival began before the request that showed the heads was sent. */
  private long confirmedThrough;

  private long sentThrough;

  /** The calls up to this arrival are committed alone, because one of them was invalid. */
  private long aloneThrough;

  private long cycleStart;
  private volatile @Nullable Throwable trouble;

  CommitLoop(List<RecordKey> keys, Lane lane, Workshop workshop) {
    this.keys = keys;
    this.lane = lane;
    this.workshop = workshop;
    this.scheduler = workshop.timing().scheduler();
    this.events = workshop.timing().events();
    this.tenure = new Tenure(keys, workshop);
    this.backoff = new Backoff(workshop.timing().chance());
  }

  /** Does what can be done now, and never throws. */
  Pause step() {
    long arrivals = lane.arrivals();
    try {
      gathering.resume(lane.size());
      dropWhatCallersLeft();
      return flight != null ? fly(flight) : prepare();
    } catch (StoreUnavailableException e) {
      return retryAfter(e);
    } catch (RuntimeException | Error e) {
      fail(Failures.typed(Write.name(keys), e), arrivals);
      return Pause.NONE;
    }
  }

  /** Lets go of the records. */
  void stop() {
    if (flight != null) {
      tenure.forget();
    }
    tenure.release();
  }

  @Nullable Throwable trouble() {
    return trouble != null ? trouble : workshop.backlog().trouble();
  }

  private void dropWhatCallersLeft() {
    if (flight != null && flight.inDoubt()) {
      if (flight.batch.abandoned()) {
        startOver();
      }
    } else if (batch != null && batch.spoiled()) {
      batch = null;
      flight = null;
    }
  }

  private Pause prepare() {
    Pause forLease = tenure.acquire(batch == null && confirmedThrough == 0);
    if (forLease != null) {
      return forLease;
    }
    checkUnloading();
    if (batch == null) {
      long arrivals = lane.arrivals();
      if (tenure.obtainHeads(
          () -> lane.waiting(0, 1).stream().anyMatch(call -> call.write.change().creates()),
          backoff.attemptTimeout())) {
        confirmedThrough = arrivals;
      }
      List<RequiredIndexes.OfType> unread = workshop.requiredIndexes().unread(keys);
      if (!unread.isEmpty()) {
        return new Pause.Event(unread.get(0).reading(), Pause.FOR_EVER);
      }
      workshop.ports().syncClock().accept(backoff.attemptTimeout());
      batch = new Batch(tenure.tracks(), workshop.store().historyMode(), workshop.timing());
    }
    Batch open = batch;
    cycleStart = scheduler.nanoTime();
    fold(open);
    if (open.folded().isEmpty() || !open.needsCommit()) {
      confirm(open);
      return Pause.NONE;
    }
    List<Shipment> obstacles = tenure.obstacles(open);
    if (!obstacles.isEmpty()) {
      unloading = workshop.backlog().await(obstacles);
      return new Pause.Event(unloading, Pause.FOR_EVER);
    }
    flight = new Flight(open, workshop.ports(), scheduler.nanoTime());
    return fly(flight);
  }

  /** Adds the calls that are waiting to the batch, and answers those that repeat a request id. */
  private void fold(Batch open) {
    List<Batch.Folded<?>> folded = open.folded();
    long last = folded.isEmpty() ? 0 : folded.get(folded.size() - 1).call().arrival;
    List<Call<?>> calls = Repeats.readable(lane.foldable(last, open.vacancies()));
    Map<String, List<Marker>> answered =
        Repeats.among(calls, tenure.tracks(), workshop.store(), backoff.attemptTimeout());
    long start = scheduler.nanoTime();
    workshop
        .functions()
        .within(
            keys,
            () -> {
              for (Call<?> call : calls) {
                boolean alone = !folded.isEmpty() && folded.get(0).call().arrival <= aloneThrough;
                if (alone || (!folded.isEmpty() && scheduler.nanoTime() - start > FOLDING_NANOS)) {
                  return;
                }
                if (!call.ended && !answerRepeat(call, answered, open) && !open.fold(call)) {
                  return;
                }
              }
            });
  }

  private <R> boolean answerRepeat(Call<R> call, Map<String, List<Marker>> answered, Batch open) {
    Request request = call.write.request();
    List<Marker> markers = request == null ? null : answered.get(request.id());
    if (request == null || markers == null) {
      return false;
    }
    if (markers.size() == keys.size()
        && (call.arrival <= confirmedThrough || !Repeats.restsOnHead(markers, tenure.tracks()))) {
      lane.answer(List.of(new Batch.Folded<>(call, call.repeat(request, markers), List.of())));
    } else {
      // The first attempt may have landed between two of the reads, or the table may have gone
      // back to a backup since the head was cached, so this needs confirming.
      open.foldRepeat(call, request, markers);
    }
    return true;
  }

  /**
   * Lets verdicts that write nothing stand, once a read newer than their calls shows their head.
   */
  private void confirm(Batch open) {
    batch = null;
    lane.answer(
        open.folded().stream()
            .filter(folded -> folded.call().arrival <= confirmedThrough)
            .toList());
    if (!open.abandoned()) {
      long arrivals = lane.arrivals();
      tenure.read(tenure.tracks(), List.of(), backoff.attemptTimeout());
      confirmedThrough = arrivals;
      // Other code can change the state and leave the token alone.
      Head head = tenure.tracks().get(0).head();
      Head base = open.drafts().get(0).base();
      if (!head.token().equals(base.token()) || !head.state().equals(base.state())) {
        return;
      }
      lane.answer(open.folded());
    }
    succeeded();
  }

  private void checkUnloading() {
    CompletableFuture<Void> awaited = unloading;
    unloading = null;
    if (awaited != null && awaited.isCompletedExceptionally()) {
      Throwable cause = awaited.handle((done, failure) -> failure.getCause()).join();
      throw new StoreRejectedException(
          Write.name(keys)
              + ": no more can be written until earlier versions have their items"
              + Timing.because(cause),
          cause);
    }
  }

  private Pause fly(Flight current) {
    if (!current.inDoubt() && !lane.depart(current.batch)) {
      return Pause.NONE;
    }
    boolean sending = !current.conflicted();
    if (sending) {
      sentThrough = lane.arrivals();
    }
    Flight.Status status = current.advance(backoff.attemptTimeout());
    if (sending && current.trouble() == null) {
      tenure.tracks().forEach(track -> track.rivalry.timed(scheduler.nanoTime() - cycleStart));
    }
    return switch (status) {
      case LANDED -> landed(current);
      case LOST -> lost(current);
      case BOUNCED -> {
        lane.recall(current.batch);
        if (current.trouble() instanceof RecordLockedException
            && tenure.lockedOut(scheduler.nanoTime())) {
          startOver();
        }
        yield retryAfter(current.trouble());
      }
      case IN_DOUBT -> sending && current.conflicted() ? Pause.NONE : retryAfter(current.trouble());
      case UNKNOWABLE -> throw Failures.typed(Write.name(keys), requireNonNull(current.trouble()));
    };
  }

  private Pause landed(Flight done) {
    long now = scheduler.nanoTime();
    events.emit(
        () ->
            new Event.Committed(
                keys.get(0).type(),
                done.batch.folded().size(),
                Duration.ofNanos(now - done.departedAt)));
    long opening = tenure.landed(done, now);
    batch = null;
    flight = null;
    succeeded();
    Pause gather =
        gathering.after(
            lane.size(), done.batch.folded().size(), tenure.tracks().get(0).rivalry.cycle());
    lane.answer(done.batch.folded());
    // A timed pause would end with the empty queue, and writers in a loop would leave no opening.
    return opening > 0 ? new Pause.Callers(Integer.MAX_VALUE, opening) : gather;
  }

  private Pause lost(Flight done) {
    lane.recall(done.batch);
    events.emit(() -> new Event.Conflicted(keys.get(0).type(), done.batch.folded().size()));
    OptionalLong pause = tenure.lost(done, scheduler.nanoTime());
    batch = null;
    flight = null;
    succeeded();
    if (pause.isEmpty()) {
      confirmedThrough = sentThrough;
      return Pause.NONE;
    }
    // Leave the first in line time for several more tries.
    long patience =
        lane.waiting(0, 1).stream().mapToLong(call -> call.write.deadline().remaining() / 3).sum();
    return new Pause.Time(Math.min(pause.getAsLong(), patience));
  }

  private void succeeded() {
    confirmedThrough = 0;
    trouble = null;
    backoff.succeeded();
  }

  private Pause retryAfter(@Nullable Throwable failure) {
    trouble = failure;
    events.retried(failure);
    return new Pause.Time(backoff.failed(failure));
  }

  /** Ends the calls that an error which will not pass concerns. */
  private void fail(HeadwayException error, long arrivals) {
    List<Call<?>> calls =
        lane.waiting(0, Integer.MAX_VALUE).stream()
            .filter(call -> call.arrival <= arrivals)
            .toList();
    if (flight != null) {
      calls = flight.batch.folded().stream().<Call<?>>map(Batch.Folded::call).toList();
      if (!flight.doubted()) {
        lane.recall(flight.batch);
        if (error instanceof InvalidInputException && calls.size() > 1) {
          aloneThrough = calls.get(calls.size() - 1).arrival;
          calls = List.of();
        }
      }
    }
    startOver();
    calls.forEach(call -> lane.giveUp(call, error.getMessage(), error));
  }

  private void startOver() {
    batch = null;
    flight = null;
    confirmedThrough = 0;
    tenure.forget();
  }
}
