package dev.headway.engine.commit;

import dev.headway.engine.time.Events;
import dev.headway.errors.HeadwayException;
import dev.headway.events.Event;
import dev.headway.port.RecordKey;
import dev.headway.scheduling.Scheduler;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The queue of calls for one set of records, and the one task at a time that works it off. */
final class Lane {
  /**
   * A busy lane goes to the back of the executor's queue this often, so that others get a thread.
   */
  private static final int STEPS_PER_TASK = 16;

  enum Admission {
    QUEUED,
    FULL,
    RETIRED
  }

  private final Scheduler scheduler;
  private final Events events;
  private final int capacity;
  private final Consumer<Lane> onRetired;
  private final CommitLoop loop;
  private final Set<Call<?>> queue = new LinkedHashSet<>();
  private long arrivals;
  private boolean retired;

  /** Whether the task is running on the first caller's thread. */
  private boolean borrowed;

  /** What the lane is waiting for; null while its task is running or about to. */
  private @Nullable Pause pause = new Pause.Callers(1, 0);

  private @Nullable Runnable cancelTimer;
  private long pauses;

  Lane(List<RecordKey> keys, Workshop workshop, int capacity, Consumer<Lane> onRetired) {
    this.scheduler = workshop.timing().scheduler();
    this.events = workshop.timing().events();
    this.capacity = capacity;
    this.onRetired = onRetired;
    this.loop = new CommitLoop(keys, this, workshop);
  }

  Admission offer(Call<?> call) {
    long toWake;
    synchronized (this) {
      if (retired || queue.size() >= capacity) {
        return retired ? Admission.RETIRED : Admission.FULL;
      }
      call.arrival = ++arrivals;
      queue.add(call);
      toWake =
          pause instanceof Pause.Callers callers && queue.size() >= callers.count() ? pauses : -1;
      if (call.caller != null && call.arrival == 1) {
        pause = null;
        borrowed = true;
      }
    }
    if (call.caller != null && call.arrival == 1) {
      runAsCaller(call);
    } else {
      wake(toWake);
    }
    return Admission.QUEUED;
  }

  /** Like {@link #waiting}, but on a caller's thread, only that caller's own call. */
  synchronized List<Call<?>> foldable(long afterArrival, int limit) {
    List<Call<?>> calls = waiting(afterArrival, borrowed ? Math.min(1, limit) : limit);
    return borrowed && !calls.isEmpty() && calls.get(0).arrival > 1 ? List.of() : calls;
  }

  /**
   * Returns the number of the last call to arrive. A request sent after this is news to them all.
   */
  synchronized long arrivals() {
    return arrivals;
  }

  synchronized int size() {
    return queue.size();
  }

  /** Returns the first {@code limit} of the calls that arrived after that one. */
  synchronized List<Call<?>> waiting(long afterArrival, int limit) {
    List<Call<?>> calls = new ArrayList<>();
    for (Iterator<Call<?>> each = queue.iterator(); each.hasNext() && calls.size() < limit; ) {
      Call<?> call = each.next();
      if (call.arrival > afterArrival) {
        calls.add(call);
      }
    }
    return calls;
  }

  /** Marks the batch's calls as sent, unless one of them has already been told otherwise. */
  synchronized boolean depart(Batch batch) {
    if (batch.spoiled()) {
      return false;
    }
    for (Batch.Folded<?> folded : batch.folded()) {
      folded.call().inFlight = batch.decides(folded) ? () -> batch.ticket(folded) : null;
    }
    return true;
  }

  /** Notes that nothing sent for this batch has landed or can land. */
  synchronized void recall(Batch batch) {
    batch.folded().forEach(folded -> folded.call().inFlight = null);
  }

  /**
   * Gives calls their verdicts. They all leave the queue first, so that none waits on a waking one.
   */
  void answer(List<Batch.Folded<?>> verdicts) {
    List<Batch.Folded<?>> due;
    synchronized (this) {
      due = verdicts.stream().filter(folded -> end(folded.call())).toList();
    }
    due.forEach(Lane::deliver);
  }

  /**
   * Ends a call with {@code notApplied}; or, if it may be applied, as unknown because of {@code
   * why}.
   */
  <R> void giveUp(Call<R> call, String why, HeadwayException notApplied) {
    Supplier<Ticket> inFlight;
    synchronized (this) {
      if (!end(call)) {
        return;
      }
      inFlight = call.inFlight;
    }
    HeadwayException error =
        inFlight == null
            ? notApplied
            : call.unknown(
                inFlight.get(),
                why,
                notApplied.getCause() == null ? notApplied : notApplied.getCause());
    if (inFlight != null) {
      events.emit(() -> new Event.OutcomeUnknown(call.write.keys().get(0).type()));
    }
    call.answered.complete(
        () -> {
          throw error;
        });
    wakeIfEmpty();
  }

  /** Ends a call if that is certain to keep it from being applied. */
  <R> boolean withdraw(Call<R> call) {
    synchronized (this) {
      if (call.inFlight != null || !end(call)) {
        return false;
      }
    }
    call.answered.complete(
        () -> {
          throw new CancellationException(call.subject() + ": the write was withdrawn");
        });
    wakeIfEmpty();
    return true;
  }

  /** Returns the store's last error, if it is failing. */
  @Nullable Throwable trouble() {
    return loop.trouble();
  }

  private static <R> void deliver(Batch.Folded<R> folded) {
    folded.call().answered.complete(folded.answer());
  }

  private boolean end(Call<?> call) {
    call.ended = true;
    return queue.remove(call);
  }

  private void wakeIfEmpty() {
    long toWake;
    synchronized (this) {
      toWake = queue.isEmpty() ? pauses : -1;
    }
    wake(toWake);
  }

  /** Starts the task, if the lane is still in the pause with that number. */
  private void wake(long number) {
    if (number < 0) {
      return;
    }
    Runnable timer;
    synchronized (this) {
      if (pause == null || pauses != number) {
        return;
      }
      pause = null;
      timer = cancelTimer;
      cancelTimer = null;
    }
    if (timer != null) {
      timer.run();
    }
    scheduler.execute(this::run);
  }

  /** Saves a store that never waits the two hand-overs, which would cost ten times its commit. */
  private void runAsCaller(Call<?> call) {
    Pause next = Pause.NONE;
    for (int steps = 0; steps < STEPS_PER_TASK && next == Pause.NONE && !call.ended; steps++) {
      next = loop.step();
    }
    synchronized (this) {
      borrowed = false;
    }
    if (!retire() && !park(next)) {
      scheduler.execute(this::run);
    }
  }

  private void run() {
    for (int steps = 0; steps < STEPS_PER_TASK; steps++) {
      if (retire() || park(loop.step())) {
        return;
      }
    }
    scheduler.execute(this::run);
  }

  private boolean retire() {
    synchronized (this) {
      if (!queue.isEmpty()) {
        return false;
      }
      retired = true;
      onRetired.accept(this);
    }
    loop.stop();
    return true;
  }

  /** Returns whether the task must end here, to be started again when the pause is over. */
  private boolean park(Pause next) {
    long number;
    synchronized (this) {
      boolean over =
          next instanceof Pause.Callers callers
              ? queue.size() >= callers.count()
              : next.equals(Pause.NONE) || queue.isEmpty();
      if (over) {
        return false;
      }
      pause = next;
      number = ++pauses;
      if (next.nanos() != Pause.FOR_EVER) {
        cancelTimer = scheduler.schedule(() -> wake(number), next.nanos());
      }
    }
    if (next instanceof Pause.Event waiting) {
      var unused = waiting.event().whenComplete((done, failed) -> wake(number));
    }
    return true;
  }
}
