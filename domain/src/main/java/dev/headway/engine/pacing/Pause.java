package dev.headway.engine.pacing;

import java.util.concurrent.CompletableFuture;

/** What a queue waits for before the commit loop's next step. */
public sealed interface Pause {
  Pause NONE = new Time(0);
  long FOR_EVER = Long.MAX_VALUE;

  /** Returns how long it lasts at most. */
  long nanos();

  /** That time, unless the last caller leaves. */
  record Time(long nanos) implements Pause {}

  /** Until the event, but no longer than the time, or than there are callers. */
  record Event(CompletableFuture<?> event, long nanos) implements Pause {}

  /** Until that many calls are queued, but no longer than the time. */
  record Callers(int count, long nanos) implements Pause {}
}
