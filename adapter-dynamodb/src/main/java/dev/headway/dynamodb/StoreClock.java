package dev.headway.dynamodb;

import dev.headway.errors.HeadwayException;
import dev.headway.port.StoreUnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.retry.ClockSkew;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * DynamoDB's time, learned from the {@code Date} header of its replies.
 *
 * <p>The header is in whole seconds, and was written at some moment between the request and the
 * reply. So a reply gives a range for the system clock's offset, and the estimate moves only as far
 * as it must to lie in that range.
 */
final class StoreClock implements InstantSource {
  /** Up to this offset the system clock is used as it is, since it is finer than the header. */
  private static final long TOLERANCE_MILLIS = 60_000;

  /** A larger difference between the wall clock and the monotonic timer is a step or a freeze. */
  private static final long JUMP_MILLIS = 5_000;

  /** A slower reply gives too wide a range to be of use. */
  private static final long SLOWEST_REPLY_MILLIS = 20_000;

  private static final long DATE_PRECISION_MILLIS = 1_000;

  /** The wall clock and the monotonic timer at one moment. */
  record Reading(long wallMillis, long nanos) {
    long millisSince(Reading earlier) {
      return TimeUnit.NANOSECONDS.toMillis(nanos - earlier.nanos);
    }

    boolean jumpedSince(Reading earlier) {
      return Math.abs(wallMillis - earlier.wallMillis - millisSince(earlier)) > JUMP_MILLIS;
    }
  }

  private record Estimate(long offsetMillis, @Nullable Reading lastReply) {}

  private final InstantSource system;
  private final LongSupplier nanoTime;
  private final ReentrantLock syncing = new ReentrantLock();
  private volatile Estimate estimate = new Estimate(0, null);

  StoreClock(InstantSource system, LongSupplier nanoTime) {
    this.system = system;
    this.nanoTime = nanoTime;
  }

  @Override
  public Instant instant() {
    long offset = estimate.offsetMillis;
    return system.instant().plusMillis(Math.abs(offset) > TOLERANCE_MILLIS ? offset : 0);
  }

  Reading read() {
    return new Reading(system.millis(), nanoTime.getAsLong());
  }

  /** Learns from a reply that has just come. A client that does not speak HTTP gives none. */
  void observe(Reading sent, @Nullable SdkHttpResponse reply, boolean succeeded) {
    Reading now = read();
    if (now.jumpedSince(sent) || now.millisSince(sent) > SLOWEST_REPLY_MILLIS) {
      return;
    }
    Optional<Instant> date = Optional.ofNullable(reply).flatMap(ClockSkew::getServerTime);
    long offset = estimate.offsetMillis;
    if (date.isPresent()) {
      long least = date.get().toEpochMilli() - now.wallMillis;
      long most = least + now.millisSince(sent) + DATE_PRECISION_MILLIS;
      estimate = new Estimate(Math.max(least, Math.min(most, offset)), now);
    } else if (succeeded) {
      // An error without a date may be a proxy's. A success shows that the server sends none.
      estimate = new Estimate(offset, now);
    }
  }

  /**
   * Makes {@code request} unless the offset is known. Callers that arrive together share one
   * request.
   */
  void sync(Duration timeout, Consumer<Duration> request) {
    if (isKnown()) {
      return;
    }
    Reading start = read();
    lock(timeout);
    try {
      if (!isKnown()) {
        request.accept(timeout.minusMillis(read().millisSince(start)));
      }
    } catch (StoreUnavailableException | HeadwayException e) {
      // A refusal tells the time too. If its cause lasts, the write reports it with the record's
      // name.
      if (!isKnown()) {
        throw e;
      }
    } finally {
      syncing.unlock();
    }
    if (!isKnown()) {
      throw new StoreUnavailableException("the reply was too slow to tell the table's time", null);
    }
  }

  private boolean isKnown() {
    Reading lastReply = estimate.lastReply;
    return lastReply != null && !read().jumpedSince(lastReply);
  }

  private void lock(Duration timeout) {
    try {
      if (!syncing.tryLock(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
        throw new StoreUnavailableException("no reply has told the table's time yet", null);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreUnavailableException("interrupted while waiting for the table's time", e);
    }
  }
}
