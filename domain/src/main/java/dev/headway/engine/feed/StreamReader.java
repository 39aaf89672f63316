package dev.headway.engine.feed;

import dev.headway.engine.time.Fanout;
import dev.headway.engine.time.Timing;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.InvalidInputException;
import dev.headway.feed.FollowOptions;
import dev.headway.port.ChangeStream;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StreamRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/**
 * Reads all shards from one place, each after its parent, and delivers their records on one thread.
 */
final class StreamReader {
  /** Bounds the requests under way, and the replies in memory, of at most 1 MB each. */
  private static final int MAX_READS = 16;

  private static final long PAUSE_WHILE_AWAITED = Duration.ofMillis(250).toNanos();

  private final StoredSubscription subscription;
  private final FollowOptions options;
  private final ChangeStream stream;
  private final ShardList list;
  private final FeedPlace place;
  private final Run run;
  private final Timing timing;

  /** The one that was served last is at the end. */
  private final Queue<ShardReader> readers = new ConcurrentLinkedQueue<>();

  private List<ChangeStream.Shard> listed = List.of();
  private Set<String> open = Set.of();
  private Replayed replayed;

  private StreamReader(
      StoredSubscription subscription,
      FollowOptions options,
      ChangeStream stream,
      FeedPlace place,
      boolean fresh,
      Run run) {
    this.subscription = subscription;
    this.options = options;
    this.stream = stream;
    this.list = new ShardList(stream, subscription.engine);
    this.place = place;
    this.run = run;
    this.timing = run.timing;
    this.replayed = new Replayed(place.began, fresh);
  }

  /** Opens the shards at a stored place. */
  static StreamReader resume(
      StoredSubscription subscription,
      FollowOptions options,
      ChangeStream stream,
      FeedPlace place,
      Run run) {
    if (place.toReplay().size() > 0 && options.start() != FollowOptions.Start.REPLAY) {
      throw new InvalidInputException(
          run
              + " is in the middle of a replay, whose end it has to announce; start it with FollowOptions.withReplay",
          null);
    }
    StreamReader reader = new StreamReader(subscription, options, stream, place, false, run);
    reader.openAll(reader.list.of(place.stream), false);
    return reader;
  }

  /** Takes a new place, as the options say, and opens the shards there. */
  static StreamReader begin(
      StoredSubscription subscription, FollowOptions options, ChangeStream stream, Run run) {
    ShardList list = new ShardList(stream, subscription.engine);
    FeedPlace place = new FeedPlace(list.current(), run.timing.now());
    List<ChangeStream.Shard> shards = list.of(place.stream);
    if (options.start() != FollowOptions.Start.OLDEST) {
      Set<String> parents =
          shards.stream().map(ChangeStream.Shard::parent).collect(Collectors.toSet());
      for (ChangeStream.Shard shard : shards) {
        if (!parents.contains(shard.id())) {
          place.put(
              shard.id(),
              new ShardPlace(
                  list.request(timeout -> stream.end(place.stream, shard.id(), timeout)),
                  place.began,
                  false),
              false);
        }
      }
    }
    if (options.start() == FollowOptions.Start.REPLAY) {
      place.replay(TableReplay.all(subscription), place.began);
    }
    StreamReader reader = new StreamReader(subscription, options, stream, place, true, run);
    reader.openAll(shards, true);
    return reader;
  }

  FeedPlace place() {
    return place;
  }

  /** Returns the time before which everything has been delivered. */
  Instant deliveredThrough() {
    return readers.stream()
        .map(reader -> reader.deliveredThrough)
        .min(Comparator.naturalOrder())
        .orElseGet(timing::now);
  }

  /**
   * Finishes a replay, and then delivers until it is halted.
   *
   * @param save saves the place
   */
  void run(IdleWaits waits, Runnable save) {
    new TableReplay(subscription, options, place, replayed, run).finish();
    while (true) {
      CompletableFuture<Void> signal = waits.nextSignal();
      run.beforeDelivery();
      if (waits.takeAdded()) {
        readers.forEach(ShardReader::readNow);
      }
      followShards(waits);
      for (ShardReader reader : List.copyOf(readers)) {
        if (reader.hasReply()) {
          serve(reader, waits, save);
        }
      }
      waits.endIf(
          since ->
              !list.isUrgent() && readers.stream().allMatch(reader -> reader.isIdleSince(since)));
      if (replayed.mayBeAhead() && deliveredThrough().isAfter(place.replayedUntil())) {
        replayed = Replayed.NONE;
      }
      timing.await(run, signal, Math.min(requestDue(waits), list.untilDue()));
    }
  }

  private void openAll(List<ChangeStream.Shard> shards, boolean fresh) {
    follow(shards, fresh);
    var unused =
        Fanout.map(
            timing, run, List.copyOf(readers), MAX_READS, reader -> list.request(reader::open));
  }

  private void followShards(IdleWaits waits) {
    try {
      list.poll(place.stream, waits::wake).ifPresent(shards -> follow(shards, false));
    } catch (DeadlineExceededException e) {
      run.failure = e;
    }
  }

  private void follow(List<ChangeStream.Shard> shards, boolean fresh) {
    place.shards().values().stream()
        .filter(ShardPlace::finished)
        .forEach(shard -> place.checkKept(shard, timing));
    listed = shards;
    boolean complete = place.follow(shards, fresh ? place.began : timing.now());
    open =
        shards.stream()
            .filter(shard -> !shard.closed())
            .map(ChangeStream.Shard::id)
            .collect(Collectors.toSet());
    Map<String, ShardPlace> unread = place.shards();
    readers.forEach(reader -> unread.remove(reader.id));
    unread.forEach(
        (id, start) -> {
          if (!start.finished()) {
            readers.add(new ShardReader(stream, place, id, start, fresh, timing));
          }
        });
    // A stream that is being turned on has no shard yet.
    list.setUrgent(!complete || readers.isEmpty());
  }

  /** Starts the reads that are due, and returns the nanoseconds until the next is. */
  private long requestDue(IdleWaits waits) {
    long room = MAX_READS - readers.stream().filter(ShardReader::isReading).count();
    long next = Long.MAX_VALUE;
    for (ShardReader reader : readers) {
      if (room > 0 && reader.untilDue() <= 0) {
        reader.request(waits::wake);
        room--;
      }
      next = Math.min(next, reader.untilDue());
    }
    return room > 0 ? next : Long.MAX_VALUE;
  }

  private void serve(ShardReader reader, IdleWaits waits, Runnable save) {
    // It is added first, so that another thread never misses it.
    readers.add(reader);
    readers.remove(reader);
    ShardReader.Read read;
    try {
      read =
          reader.receive(
              Math.min(
                  options.pollInterval().toNanos(),
                  waits.isEmpty() ? Long.MAX_VALUE : PAUSE_WHILE_AWAITED));
    } catch (StoreUnavailableException e) {
      timing.events().retried(e);
      run.failure =
          new DeadlineExceededException(
              run + ": the stream does not answer" + Timing.because(e), e);
      return;
    }
    run.failure = null;
    var unused = requestDue(waits);
    boolean anyChange = deliver(reader, read.batch().records(), save);
    reader.delivered(read, anyChange);
    if (read.batch().next() == null) {
      place.put(reader.id, place.shard(reader.id).finish(), true);
      readers.remove(reader);
      // A follower that is behind has its children in the last listing already.
      follow(listed, false);
    } else if (open.contains(reader.id)) {
      place.put(reader.id, place.shard(reader.id).asOf(reader.deliveredThrough), false);
    }
    if (anyChange && !waits.isEmpty()) {
      reader.readNow();
    }
  }

  /** Returns whether there was any change. */
  private boolean deliver(ShardReader reader, List<StreamRecord> records, Runnable save) {
    boolean anyChange = false;
    ShardPlace at = place.shard(reader.id);
    Instant replayedUntil = place.replayedUntil();
    for (StreamRecord record : records) {
      reader.deliveredThrough = record.time();
      if (reader.isTooOld(record)) {
        continue;
      }
      if (at.start().equals(ChangeStream.Start.NEXT)) {
        // A restart would search the shard by time, and could then begin before this record.
        place.put(reader.id, at.at(ChangeStream.Start.Kind.AT, record), true);
        save.run();
      }
      int changes = 0;
      for (StoredSubscription.Part<?, ?> part : subscription.parts) {
        changes +=
            part.deliver(
                record, record.time().isAfter(replayedUntil) ? Replayed.NONE : replayed, run);
      }
      at = at.at(ChangeStream.Start.Kind.AFTER, record);
      place.put(reader.id, at, changes > 0);
      anyChange |= changes > 0;
    }
    return anyChange;
  }
}
