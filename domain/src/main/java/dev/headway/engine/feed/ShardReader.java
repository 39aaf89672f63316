package dev.headway.engine.feed;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Timing;
import dev.headway.errors.FeedExpiredException;
import dev.headway.port.ChangeStream;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StreamRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads one shard, a request ahead of the deliveries, and decides when to read again. A request
 * runs on another thread; all else is for the follower's.
 */
final class ShardReader {
  /**
   * DynamoDB can give many empty replies on the way through a quiet part of a shard. So many are
   * taken without a pause.
   */
  private static final int MAX_EMPTY_BEHIND = 100;

  /** A recent batch of fewer records is taken to have reached the end. */
  private static final int FEW_RECORDS = 100;

  /**
   * A shard counts as idle after so many reads without a change, and once a write has had this long
   * to appear.
   */
  private static final int QUIET_READS = 4;

  private static final long APPEARS_NANOS = Duration.ofMillis(750).toNanos();
  private static final long LONG_AGO_NANOS = Duration.ofMinutes(1).toNanos();
  private static final Duration AT_THE_END = Duration.ofSeconds(2);

  /**
   * What one request gave.
   *
   * @param sentAt by the scheduler's time
   * @param sentTime by the clock
   */
  record Read(ChangeStream.Batch batch, long sentAt, Instant sentTime) {}

  final String id;

  /** What was written before then has been delivered. */
  volatile Instant deliveredThrough;

  private final ChangeStream stream;
  private final FeedPlace place;
  private final Timing timing;
  private final Backoff backoff;
  private final Deque<Long> quietReads = new ArrayDeque<>();

  private ShardPlace requested;
  private @Nullable String iterator;
  private boolean wasOpened;
  private Instant notBefore = Instant.MIN;
  private int emptyBehind;
  private boolean ended;
  private long dueAt;
  private @Nullable CompletableFuture<Read> pending;
  private OptionalLong repliedAt = OptionalLong.empty();
  private OptionalLong idleAt = OptionalLong.empty();

  /**
   * Prepares to read. Unless the place is {@code fresh}, the end of the shard that it names is an
   * earlier one.
   */
  ShardReader(
      ChangeStream stream,
      FeedPlace place,
      String id,
      ShardPlace start,
      boolean fresh,
      Timing timing) {
    this.stream = stream;
    this.place = place;
    this.id = id;
    this.requested = start;
    this.wasOpened = !fresh;
    this.timing = timing;
    this.backoff = new Backoff(timing.random());
    this.deliveredThrough = start.time();
    this.dueAt = timing.scheduler().nanoTime();
  }

  /** Gets an iterator, in one attempt. */
  String open(Duration timeout) {
    place.checkKept(requested, timing);
    ChangeStream.Start start = requested.start();
    if (wasOpened && start.equals(ChangeStream.Start.NEXT)) {
      // Only an iterator knew that place, so the shard is searched for its time.
      start = ChangeStream.Start.OLDEST;
      notBefore = place.began.minus(FeedPlace.CLOCK_MARGIN);
    }
    String opened = stream.open(place.stream, id, start, timeout);
    iterator = opened;
    wasOpened = true;
    // An iterator that was lost a moment ago does not start the count again, or it might never end.
    if (repliedAt.isEmpty()
        || timing.scheduler().nanoTime() - repliedAt.getAsLong() > LONG_AGO_NANOS) {
      emptyBehind = start.equals(ChangeStream.Start.NEXT) ? 0 : MAX_EMPTY_BEHIND;
    }
    return opened;
  }

  /** Returns whether a record is from before the follower's start. */
  boolean isTooOld(StreamRecord record) {
    return record.time().isBefore(notBefore);
  }

  boolean isReading() {
    return pending != null;
  }

  boolean hasReply() {
    return pending != null && pending.isDone();
  }

  /** Returns the nanoseconds until it should read again. */
  long untilDue() {
    return pending != null || ended ? Long.MAX_VALUE : dueAt - timing.scheduler().nanoTime();
  }

  void request(Runnable whenDone) {
    pending = timing.start(this::read);
    var unused = pending.whenComplete((read, failure) -> whenDone.run());
  }

  /** Takes the reply, and plans the next read. It throws what a port does. */
  Read receive(long pauseNanos) {
    CompletableFuture<Read> reply = requireNonNull(pending);
    pending = null;
    Throwable failure =
        reply.handle((read, error) -> error == null ? null : error.getCause()).join();
    if (failure instanceof StoreUnavailableException passing) {
      dueAt = timing.scheduler().nanoTime() + backoff.failed();
      throw passing;
    }
    Read read = timing.join("shard " + id, reply);
    backoff.succeeded();
    repliedAt = OptionalLong.of(timing.scheduler().nanoTime());
    List<StreamRecord> records = read.batch.records();
    ended = read.batch.next() == null;
    if (records.isEmpty()) {
      emptyBehind = read.batch.caughtUp() ? 0 : Math.max(0, emptyBehind - 1);
      requested = emptyBehind == 0 ? requested.asOf(read.sentTime) : requested;
    } else {
      requested = requested.at(ChangeStream.Start.Kind.AFTER, records.get(records.size() - 1));
      emptyBehind = age(read).compareTo(FeedPlace.CLOCK_MARGIN) > 0 ? MAX_EMPTY_BEHIND : 0;
    }
    dueAt = read.sentAt + (read.batch.caughtUp() || seemsAtEnd(read) ? pauseNanos : 0);
    return read;
  }

  /** Notes that a read has been dealt with, and whether it had a change. */
  void delivered(Read read, boolean anyChange) {
    boolean atEnd =
        seemsAtEnd(read)
            || (!read.batch.records().isEmpty() && age(read).compareTo(AT_THE_END) < 0);
    if (read.batch.caughtUp() || seemsAtEnd(read)) {
      deliveredThrough = read.sentTime;
    }
    if (anyChange || !atEnd) {
      quietReads.clear();
    } else {
      quietReads.add(read.sentAt);
    }
    if (quietReads.size() == QUIET_READS) {
      long first = quietReads.remove();
      idleAt = OptionalLong.of(read.sentAt - Math.max(APPEARS_NANOS, read.sentAt - first));
    }
    if (read.batch.caughtUp() && !anyChange) {
      idleAt = OptionalLong.of(read.sentAt);
    }
  }

  /**
   * Returns whether all that was written by that time of the scheduler has been delivered, and
   * nothing has come since.
   */
  boolean isIdleSince(long nanos) {
    return idleAt.isPresent() && idleAt.getAsLong() - nanos > 0;
  }

  /** Ends the pause before its next read. */
  void readNow() {
    dueAt = timing.scheduler().nanoTime();
  }

  private boolean seemsAtEnd(Read read) {
    return emptyBehind == 0 && read.batch.records().size() < FEW_RECORDS;
  }

  private static Duration age(Read read) {
    List<StreamRecord> records = read.batch.records();
    return Duration.between(records.get(records.size() - 1).time(), read.sentTime);
  }

  private Read read() {
    long sentAt = timing.scheduler().nanoTime();
    Instant sentTime = timing.now();
    String current = iterator == null ? open(backoff.attemptTimeout()) : iterator;
    Optional<ChangeStream.Batch> batch;
    try {
      batch = stream.read(current, backoff.attemptTimeout());
    } catch (FeedExpiredException e) {
      // The oldest record can leave the stream between the two requests of a follower that has only
      // just begun.
      if (!requested.start().equals(ChangeStream.Start.OLDEST)
          || !requested.time().equals(place.began)) {
        throw e;
      }
      batch = Optional.empty();
    }
    iterator = batch.map(ChangeStream.Batch::next).orElse(null);
    return new Read(
        batch.orElseThrow(
            () ->
                new StoreUnavailableException(
                    "the iterator of shard " + id + " has expired", null)),
        sentAt,
        sentTime);
  }
}
