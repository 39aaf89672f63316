package dev.headway.inmemory;

import dev.headway.errors.FeedExpiredException;
import dev.headway.port.ChangeStream;
import dev.headway.port.ItemChange;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StreamRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ChangeStream} in memory. It takes no records until it is turned on, and then keeps them
 * until a test expires them.
 */
final class MemoryStream implements ChangeStream {
  private static final String NAME = "memory";
  private static final int BATCH = 1000;

  private record Logged(String sequence, Instant time, ItemChange change) implements StreamRecord {
    @Override
    public Optional<ItemChange> change(RecordKey.Kind kind, String type) {
      return Optional.of(change)
          .filter(any -> change.key().kind() == kind && change.key().type().equals(type));
    }
  }

  /** A shard. Its sequence numbers are the places of its records, from 0. */
  private static final class Log {
    final String id;
    final String parent;
    final List<StreamRecord> records = new ArrayList<>();
    int expired;
    boolean closed;

    Log(String id, String parent) {
      this.id = id;
      this.parent = parent;
    }

    int end() {
      return expired + records.size();
    }
  }

  private final InstantSource clock;
  private final Mishaps mishaps;
  private final Map<String, Log> shards = new LinkedHashMap<>();
  private List<Log> open = List.of();
  private volatile boolean on;

  MemoryStream(InstantSource clock, Mishaps mishaps) {
    this.clock = clock;
    this.mishaps = mishaps;
  }

  synchronized void turnOn() {
    open = on ? open : List.of(child(""));
    on = true;
  }

  boolean isOn() {
    return on;
  }

  /** Takes a change, which its record's monitor puts in order. */
  void add(ItemChange change) {
    if (on) {
      append(change);
    }
  }

  /** Closes each open shard, and gives it two children. */
  synchronized void split() {
    open.forEach(shard -> shard.closed = true);
    open = Stream.concat(open.stream(), open.stream()).map(shard -> child(shard.id)).toList();
  }

  /** Removes every record so far, and the shards that are closed. */
  synchronized void expire() {
    shards.values().removeIf(shard -> shard.closed);
    for (Log shard : open) {
      shard.expired = shard.end();
      shard.records.clear();
    }
  }

  @Override
  public String current(Duration timeout) {
    mishaps.checkUp();
    return NAME;
  }

  @Override
  public synchronized Slice<Shard, String> shards(
      String stream, @Nullable String after, Duration timeout) {
    return new Slice<>(
        shards.values().stream()
            .map(shard -> new Shard(shard.id, shard.parent, shard.closed))
            .toList(),
        null);
  }

  @Override
  public synchronized Start end(String stream, String shard, Duration timeout) {
    return new Start(Start.Kind.AT, Integer.toString(kept(shard, Integer.MAX_VALUE).end()));
  }

  @Override
  public synchronized String open(String stream, String shard, Start start, Duration timeout) {
    Log log = kept(shard, Integer.MAX_VALUE);
    int place =
        switch (start.kind()) {
          case OLDEST -> log.expired;
          case NEXT -> log.end();
          case AT -> Integer.parseInt(start.sequence());
          case AFTER -> Integer.parseInt(start.sequence()) + 1;
        };
    return kept(shard, place).id + " " + place;
  }

  @Override
  public synchronized Optional<Batch> read(String iterator, Duration timeout) {
    mishaps.checkUp();
    String[] parts = iterator.split(" ", 2);
    int from = Integer.parseInt(parts[1]);
    Log log = kept(parts[0], from);
    int to = Math.min(log.end(), from + BATCH);
    return Optional.of(
        new Batch(
            List.copyOf(log.records.subList(from - log.expired, to - log.expired)),
            log.closed && to == log.end() ? null : log.id + " " + to,
            to == log.end()));
  }

  /** With twice the shards, a key's is one of the two children of the one that it had. */
  private synchronized void append(ItemChange change) {
    Log log = open.get(Math.floorMod(change.key().id().hashCode(), open.size()));
    log.records.add(new Logged(Integer.toString(log.end()), clock.instant(), change));
  }

  private Log child(String parent) {
    Log log = new Log(parent + "." + shards.size(), parent);
    shards.put(log.id, log);
    return log;
  }

  private Log kept(String shard, int place) {
    Log log = shards.get(shard);
    if (log == null || place < log.expired) {
      throw new FeedExpiredException("records of shard " + shard + " have been removed", null);
    }
    return log;
  }
}
