package dev.headway.engine.feed;

import dev.headway.engine.Engine;
import dev.headway.engine.paging.Pager;
import dev.headway.errors.FeedExpiredException;
import dev.headway.port.ChangeStream;
import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lists a stream's shards in the background: now and then, and often while a finished one has no
 * child. It is for one thread.
 */
final class ShardList {
  private static final long SELDOM_NANOS = Duration.ofSeconds(10).toNanos();

  /** DynamoDB answers ten listings of a stream in a second, for all its readers. */
  private static final long OFTEN_NANOS = Duration.ofMillis(250).toNanos();

  private final ChangeStream stream;
  private final Engine engine;
  private final Scheduler scheduler;
  private long listedAt;
  private boolean urgent;
  private @Nullable CompletableFuture<List<ChangeStream.Shard>> pending;

  ShardList(ChangeStream stream, Engine engine) {
    this.stream = stream;
    this.engine = engine;
    this.scheduler = engine.timing().scheduler();
    this.listedAt = scheduler.nanoTime();
  }

  /** Returns the name of the table's stream. */
  String current() {
    return request(stream::current);
  }

  /** Returns all shards, or throws if the table now has another stream. */
  List<ChangeStream.Shard> of(String name) {
    if (!current().equals(name)) {
      throw new FeedExpiredException("the table's stream has been replaced by another", null);
    }
    return Pager.all(
            (@Nullable String after) -> request(timeout -> stream.shards(name, after, timeout)))
        .toList();
  }

  /**
   * Returns a listing that has just come in, if there is one, and starts the next when it is due.
   */
  Optional<List<ChangeStream.Shard>> poll(String name, Runnable whenDone) {
    CompletableFuture<List<ChangeStream.Shard>> reply = pending;
    if (reply != null && reply.isDone()) {
      pending = null;
      return Optional.of(engine.timing().join("the change feed", reply));
    }
    if (untilDue() <= 0) {
      listedAt = scheduler.nanoTime();
      pending = engine.timing().start(() -> of(name));
      var unused = pending.whenComplete((shards, failure) -> whenDone.run());
    }
    return Optional.empty();
  }

  void setUrgent(boolean soon) {
    urgent = soon;
  }

  boolean isUrgent() {
    return urgent;
  }

  long untilDue() {
    return pending != null
        ? Long.MAX_VALUE
        : listedAt + (urgent ? OFTEN_NANOS : SELDOM_NANOS) - scheduler.nanoTime();
  }

  <T> T request(Function<Duration, T> request) {
    return engine.request("the change feed", engine.timing().deadline(), request);
  }
}
