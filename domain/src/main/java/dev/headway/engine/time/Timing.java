package dev.headway.engine.time;

import static java.util.Objects.requireNonNull;

import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.errors.OverloadedException;
import dev.headway.port.StoreUnavailableException;
import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An instance's sense of time, and the waiting that callers do on their own threads.
 *
 * @param scheduler threads and elapsed time
 * @param clock the time that is stored
 * @param random jitter and ids
 * @param timeout of a call that sets none
 * @param events where retries and the like are reported
 * @param contexts captures the current thread's context
 */
public record Timing(
    Scheduler scheduler,
    InstantSource clock,
    Randomness random,
    Duration timeout,
    Events events,
    Supplier<CallContext> contexts) {
  /** DynamoDB deletes by its own clock, which may be this far ahead of ours. */
  private static final long CLOCK_MARGIN_SECONDS = 60;

  /** Returns the default deadline of a call that begins now. */
  public Deadline deadline() {
    return new Deadline(scheduler, timeout);
  }

  /** Returns the time as versions store it. */
  public Instant now() {
    return Instant.ofEpochMilli(clock.millis());
  }

  /** Returns how long ago a time was; zero if it lies ahead. */
  public Duration since(Instant time) {
    Duration passed = Duration.between(time, now());
    return passed.isNegative() ? Duration.ZERO : passed;
  }

  /** Returns whether an item's expiry has come: an epoch second, or 0 for never. */
  public boolean hasExpired(long expiresAt) {
    return expiresAt != 0 && expiresAt <= now().getEpochSecond();
  }

  /** Returns whether the store may have deleted an item with that expiry. */
  public boolean mayBeDeleted(long expiresAt) {
    return expiresAt != 0 && hasExpired(expiresAt - CLOCK_MARGIN_SECONDS);
  }

  /**
   * Returns whether a stored time lies so far ahead that it cannot be when something was written.
   */
  public boolean isFromWrongClock(Instant stored) {
    return TimeLimits.isTooFarAhead(stored, now(), TimeLimits.MAX_SKEW);
  }

  /** Makes a request that is safe to repeat until the store answers it or the deadline passes. */
  public <T> T retry(Object subject, Deadline deadline, Function<Duration, T> request) {
    Backoff backoff = new Backoff(random);
    StoreUnavailableException last = null;
    for (long left = deadline.remaining(); left > 0; left = deadline.remaining()) {
      try {
        return request.apply(Duration.ofNanos(Math.min(left, backoff.attemptTimeout().toNanos())));
      } catch (StoreUnavailableException e) {
        last = e;
        events.retried(e);
        sleep(subject, Math.min(backoff.failed(e), deadline.remaining()));
      }
    }
    throw new DeadlineExceededException(
        subject + ": the store did not answer within " + deadline + because(last), last);
  }

  /** Looks again and again until an index has stopped showing what was erased. */
  public void awaitIndex(Object subject, Deadline deadline, BooleanSupplier stillShown) {
    Backoff backoff = new Backoff(random);
    while (stillShown.getAsBoolean()) {
      sleep(subject, Math.min(backoff.failed(), deadline.remaining()));
      if (deadline.remaining() == 0) {
        throw new DeadlineExceededException(
            subject + ": an index still shows its copy at " + deadline, null);
      }
    }
  }

  /** Waits that many nanoseconds. */
  public void sleep(Object subject, long nanos) {
    await(subject, new CompletableFuture<>(), nanos);
  }

  /** Returns whether {@code event} was done in time. An interrupt aborts the call and stays set. */
  public boolean await(Object subject, CompletableFuture<?> event, long nanos) {
    try {
      return scheduler.await(event, nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CallAbortedException(subject + ": the thread was interrupted", e);
    }
  }

  /** Runs work that ends by a deadline of its own on another thread, in this one's context. */
  public <T> CompletableFuture<T> start(Supplier<T> work) {
    CallContext context = contexts.get();
    return CompletableFuture.supplyAsync(() -> context.call(work), scheduler::execute);
  }

  /** Waits for such work, and returns its result or throws its error. */
  public <T> T join(Object subject, CompletableFuture<T> work) {
    await(subject, work, Long.MAX_VALUE);
    try {
      return work.join();
    } catch (CompletionException e) {
      throw Failures.typed(subject, requireNonNull(e.getCause()));
    }
  }

  /** Returns the end of a message that names the store's last error, if there was one. */
  public static String because(@Nullable Throwable lastError) {
    return lastError == null ? "" : " (" + lastError.getMessage() + ")";
  }

  /**
   * Makes a write that is safe to repeat and has no commit id. If it does not end in time, it may
   * still have been applied.
   *
   * @param ticket what the caller needs to repeat it
   */
  public static <T> T repeatable(Object subject, String ticket, Supplier<T> write) {
    try {
      return write.get();
    } catch (DeadlineExceededException | CallAbortedException | OverloadedException e) {
      throw unfinished(subject, ticket, e);
    }
  }

  /**
   * Finishes a write whose first half stands, so that no error may say that nothing was written.
   */
  public static void finish(Object subject, String ticket, Runnable secondHalf) {
    try {
      secondHalf.run();
    } catch (HeadwayException e) {
      throw unfinished(subject, ticket, e);
    }
  }

  private static OutcomeUnknownException unfinished(
      Object subject, String ticket, HeadwayException cause) {
    return new OutcomeUnknownException(
        subject
            + ": the write may have been applied, in whole or in part; repeating it is safe"
            + because(cause),
        ticket,
        cause);
  }
}
