package dev.headway.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.outcome.Ticket;
import dev.headway.engine.pacing.Pause;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Answer;
import dev.headway.engine.write.Call;
import dev.headway.engine.write.Step;
import dev.headway.engine.write.Waiting;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.events.Event;
import dev.headway.port.RecordKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for one set of records, and the pauses of the one task that works them off.
 * No caller is woken under its lock.
 */
public final class WriteQueue {
  enum Admission {
    QUEUED,
    FULL,
    RETIRED
  }

  /** The pause of a queue that has no call to work on. */
  private static final Pause UNTIL_A_CALL = new Pause.Callers(1, Pause.FOR_EVER);

  private final List<RecordKey> keys;
  private final Timing timing;
  private final int capacity;
  private final Consumer<WriteQueue> onRetired;
  private final Runnable worker;
  private final Set<Call<?>> calls = new LinkedHashSet<>();

  /**
   * Calls that must wait for their callers' earlier writes in other queues, by what they wait for.
   */
  private final IdentityHashMap<CompletableFuture<?>, Set<Call<?>>> held = new IdentityHashMap<>();

  private final Map<Call<?>, Set<Call<?>>> heldIn = new HashMap<>();
  private long arrivals;
  private boolean retired;
  private Map<Call<?>, Supplier<Ticket>> inDoubt = Map.of();
  private volatile @Nullable Throwable lastError;

  /** What the worker is waiting for; null while it is running or about to. */
  private @Nullable Pause pause = UNTIL_A_CALL;

  private @Nullable Runnable cancelTimer;
  private long pauses;

  WriteQueue(
      List<RecordKey> keys,
      Timing timing,
      int capacity,
      Function<WriteQueue, Runnable> workers,
      Consumer<WriteQueue> onRetired) {
    this.keys = keys;
    this.timing = timing;
    this.capacity = capacity;
    this.onRetired = onRetired;
    this.worker = workers.apply(this);
  }

  public List<RecordKey> keys() {
    return keys;
  }

  /** Returns the calls for the worker's next step. */
  public synchronized Waiting waiting() {
    List<Call<?>> first = new ArrayList<>(Math.min(calls.size(), Waiting.MAX_CALLS));
    for (Iterator<Call<?>> each = calls.iterator();
        each.hasNext() && first.size() < Waiting.MAX_CALLS; ) {
      first.add(each.next());
    }
    return new Waiting(first, calls.size(), arrivals);
  }

  /**
   * Acts on a step. Returns whether the worker must end here, to be run again after the step's
   * pause.
   */
  public boolean apply(Step step) {
    lastError = step.error();
    List<Answer<?>> answers = new ArrayList<>(step.answers().size());
    synchronized (this) {
      inDoubt = step.inDoubt();
      // They all leave first, so that the queue does not wait for one that is waking.
      for (Answer<?> answer : step.answers()) {
        if (remove(answer.call())) {
          answers.add(answer);
        }
      }
    }
    answers.forEach(Answer::deliver);
    if (step.error() instanceof HeadwayException error) {
      step.failed().forEach(call -> giveUp(call, error.getMessage(), error));
    }
    return !step.pause().equals(Pause.NONE) && park(step.pause());
  }

  /** Retires a queue that has no calls. Returns whether the worker must end here. */
  public boolean rest() {
    synchronized (this) {
      if (calls.isEmpty() && held.isEmpty()) {
        retired = true;
        onRetired.accept(this);
        return true;
      }
    }
    return park(UNTIL_A_CALL);
  }

  /**
   * Adds a call.
   *
   * @param after what must be done before it is worked on; null if nothing
   */
  Admission offer(Call<?> call, @Nullable CompletableFuture<?> after) {
    CompletableFuture<?> firstHeld = null;
    synchronized (this) {
      if (retired || calls.size() + heldIn.size() >= capacity) {
        return retired ? Admission.RETIRED : Admission.FULL;
      }
      if (after != null && (held.containsKey(after) || !after.isDone())) {
        firstHeld = held.containsKey(after) ? null : after;
        Set<Call<?>> group = held.computeIfAbsent(after, any -> new LinkedHashSet<>());
        group.add(call);
        heldIn.put(call, group);
      } else {
        add(call);
      }
    }
    if (firstHeld != null) {
      CompletableFuture<?> awaited = firstHeld;
      var unused = awaited.thenRun(() -> release(awaited));
    }
    wakeIfDue();
    return Admission.QUEUED;
  }

  /**
   * Ends a call with {@code notApplied}; or, if it is in doubt, as unknown because of {@code why}
   * (rule 3).
   */
  void giveUp(Call<?> call, String why, HeadwayException notApplied) {
    Supplier<Ticket> ticket;
    synchronized (this) {
      if (!remove(call)) {
        return;
      }
      ticket = inDoubt.get(call);
    }
    if (ticket != null) {
      timing.events().emit(() -> new Event.OutcomeUnknown(keys.get(0).type()));
    }
    Answer.error(call, ticket == null ? notApplied : unknown(call, ticket.get(), why, notApplied))
        .deliver();
    wakeIfDue();
  }

  /** Ends a call if that is certain to keep it from being applied. */
  boolean withdraw(Call<?> call) {
    synchronized (this) {
      if (inDoubt.containsKey(call) || !remove(call)) {
        return false;
      }
    }
    Answer.error(call, new CancellationException(call.subject() + ": the write was withdrawn"))
        .deliver();
    wakeIfDue();
    return true;
  }

  synchronized List<Call<?>> allCalls() {
    return Stream.concat(calls.stream(), heldIn.keySet().stream()).toList();
  }

  /** Returns the store's last error, if it is failing. */
  @Nullable Throwable lastError() {
    return lastError;
  }

  private static OutcomeUnknownException unknown(
      Call<?> call, Ticket ticket, String why, HeadwayException notApplied) {
    return new OutcomeUnknownException(
        call.subject()
            + ": the write was sent, and its outcome is unknown because "
            + why
            + (call.write().request() == null ? "" : ". It may be applied or refused yet")
            + (notApplied instanceof DamagedDataException && call.write().request() == null
                ? ". No ticket can settle that: look at the record's state, and give such writes request ids"
                : ". Settle its ticket, or repeat it under the same request id"),
        ticket.seal(),
        // These two say that nothing was written.
        notApplied instanceof DeadlineExceededException
                || notApplied instanceof CallAbortedException
            ? notApplied.getCause()
            : Objects.requireNonNullElse(notApplied.getCause(), notApplied));
  }

  private void add(Call<?> call) {
    call.arrive(++arrivals);
    calls.add(call);
  }

  private boolean remove(Call<?> call) {
    Objects.requireNonNullElse(heldIn.remove(call), calls).remove(call);
    return call.end();
  }

  private void release(CompletableFuture<?> done) {
    synchronized (this) {
      for (Call<?> call : requireNonNull(held.remove(done))) {
        heldIn.remove(call);
        add(call);
      }
    }
    wakeIfDue();
  }

  /** Returns whether the queue's calls end a pause early. */
  private boolean ends(Pause awaited) {
    if (awaited instanceof Pause.Callers callers) {
      return calls.size() >= callers.count() || (awaited.equals(UNTIL_A_CALL) && held.isEmpty());
    }
    return calls.isEmpty();
  }

  private boolean park(Pause next) {
    long number;
    synchronized (this) {
      if (ends(next)) {
        return false;
      }
      pause = next;
      number = ++pauses;
      if (next.nanos() != Pause.FOR_EVER) {
        cancelTimer = timing.scheduler().schedule(() -> wake(number), next.nanos());
      }
    }
    if (next instanceof Pause.Event waiting) {
      var unused = waiting.event().whenComplete((done, failed) -> wake(number));
    }
    return true;
  }

  private void wakeIfDue() {
    long number;
    synchronized (this) {
      if (pause == null || !ends(pause)) {
        return;
      }
      number = pauses;
    }
    wake(number);
  }

  /** Runs the worker, if it is still in the pause with that number. */
  private void wake(long number) {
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
    boolean isNew = number == 0;
    if (isNew) {
      timing.scheduler().executeLast(worker);
    } else {
      timing.scheduler().execute(worker);
    }
  }
}
