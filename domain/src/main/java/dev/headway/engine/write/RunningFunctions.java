package dev.headway.engine.write;

import dev.headway.errors.InvalidInputException;
import dev.headway.port.RecordKey;
import dev.headway.scheduling.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows whose function each thread is running, and which writes those functions have started, so
 * that a call which would wait for itself is refused (rule 9). Its lock is taken under no other.
 */
public final class RunningFunctions {
  private final Scheduler scheduler;

  @SuppressWarnings("ThreadLocalUsage") // A function of one instance may call another freely.
  private final ThreadLocal<@Nullable Scope> current = new ThreadLocal<>();

  /** The functions that have started writes, by each of their own records. */
  private final Map<RecordKey, Scope> callers = new HashMap<>();

  /** The functions of one batch, while they run. */
  private static final class Scope {
    final List<RecordKey> keys;
    final List<Call<?>> started = new ArrayList<>();

    Scope(List<RecordKey> keys) {
      this.keys = keys;
    }
  }

  public RunningFunctions(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Runs {@code deciding}, in which the functions for these records are called. */
  public void run(List<RecordKey> keys, Runnable deciding) {
    Scope scope = new Scope(keys);
    current.set(scope);
    try {
      scheduler.runUsersCode(deciding);
    } finally {
      current.remove();
      if (!scope.started.isEmpty()) {
        synchronized (this) {
          keys.forEach(callers::remove);
        }
      }
    }
  }

  /**
   * Returns whose calls are applied in their order: the function that is running here, or else the
   * thread.
   */
  public Object caller() {
    return Objects.requireNonNullElse(current.get(), Thread.currentThread());
  }

  /** Returns whether this thread is running a function. */
  public boolean isInside() {
    return current.get() != null;
  }

  /** Refuses a call from inside a function for a record that {@code concerns} it. */
  public void refuseInside(Object call, Predicate<RecordKey> concerns) {
    Scope scope = current.get();
    if (scope != null && scope.keys.stream().anyMatch(concerns)) {
      throw new InvalidInputException(
          call
              + ": called from inside a function that is updating "
              + Write.name(scope.keys)
              + (call instanceof String
                  ? "; call it once the write has returned"
                  : "; use the state that the function is given"),
          null);
    }
  }

  /**
   * Notes a write that this thread starts, or refuses it if it would wait for the function that
   * starts it.
   */
  public void starting(Call<?> call) {
    Scope scope = current.get();
    if (scope == null) {
      return;
    }
    refuseInside(call.subject(), call.write().keys()::contains);
    synchronized (this) {
      if (waitsFor(call, scope)) {
        throw new InvalidInputException(
            call.subject()
                + ": called from inside a function that is updating "
                + Write.name(scope.keys)
                + ", which this record's own function has started a write of; change the records in one transaction",
            null);
      }
      scope.started.removeIf(Call::hasEnded);
      scope.started.add(call);
      scope.keys.forEach(key -> callers.put(key, scope));
    }
  }

  private boolean waitsFor(Call<?> call, Scope wanted) {
    Set<RecordKey> seen = new HashSet<>(call.write().keys());
    Deque<RecordKey> open = new ArrayDeque<>(seen);
    while (!open.isEmpty() && !wanted.keys.contains(open.element())) {
      Scope holder = callers.get(open.remove());
      for (Call<?> next : holder == null ? List.<Call<?>>of() : holder.started) {
        next.write().keys().stream()
            .filter(key -> !next.hasEnded() && seen.add(key))
            .forEach(open::add);
      }
    }
    return !open.isEmpty();
  }
}
