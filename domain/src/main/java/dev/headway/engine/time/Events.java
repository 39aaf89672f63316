package dev.headway.engine.time;

import dev.headway.events.Event;
import dev.headway.events.Listener;
import dev.headway.scheduling.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands events to the user's listener, apart from the work that they are about. */
public final class Events {
  private static final System.Logger LOG = System.getLogger(Events.class.getName());
  private static final int MAX_WAITING = 10_000;

  private final @Nullable Listener listener;
  private final Scheduler scheduler;
  private final Deque<Event> waiting = new ArrayDeque<>();
  private long dropped;
  private boolean delivering;
  private boolean complained;

  /** Creates the queue; with no listener, nothing is made or queued. */
  public Events(@Nullable Listener listener, Scheduler scheduler) {
    this.listener = listener;
    this.scheduler = scheduler;
  }

  /** Queues an event, and never waits. */
  public void emit(Supplier<Event> event) {
    Listener target = listener;
    if (target != null && add(event.get())) {
      scheduler.deliver(() -> deliver(target));
    }
  }

  /** Reports a failure that will be retried. */
  public void retried(@Nullable Throwable cause) {
    emit(() -> new Event.Retried(cause == null ? "" : String.valueOf(cause.getMessage())));
  }

  /** Returns whether a delivery has to be started. */
  private synchronized boolean add(Event event) {
    if (waiting.size() < MAX_WAITING) {
      waiting.add(event);
    } else {
      dropped++;
    }
    boolean start = !delivering;
    delivering = true;
    return start;
  }

  private synchronized @Nullable Event next() {
    if (dropped > 0) {
      waiting.add(new Event.Dropped(dropped));
      dropped = 0;
    }
    delivering = !waiting.isEmpty();
    return waiting.poll();
  }

  private void deliver(Listener target) {
    for (Event event = next(); event != null; event = next()) {
      try {
        target.on(event);
      } catch (Throwable e) {
        LOG.log(
            complained ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
            "The listener threw; it still gets events",
            e);
        complained = true;
      }
    }
  }
}
