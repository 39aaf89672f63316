package dev.headway.engine.feed;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.time.Timing;
import dev.headway.errors.FeedExpiredException;
import dev.headway.port.ChangeStream;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A follower's place in the stream, and in a replay. It lists only the shards that are being read,
 * and finished ones until a child takes over; the ancestors of those are finished too. The
 * follower's thread changes it, and another saves it.
 */
final class FeedPlace {
  /** How far the stream's times can be from an instance's. */
  static final Duration CLOCK_MARGIN = Duration.ofSeconds(90);

  /** A shard is kept for 24 hours, and takes records for about four. */
  private static final Duration SURELY_KEPT = Duration.ofHours(20);

  final String stream;

  /** When the follower took its first place, or began its last replay. */
  final Instant began;

  private final Map<String, ShardPlace> shards = new LinkedHashMap<>();

  /** For each type that is still to be replayed, where its scan goes on. */
  private Attributes toReplay = Attributes.EMPTY;

  private Instant replayEnded = Instant.EPOCH;
  private boolean unsaved;

  FeedPlace(String stream, Instant began) {
    this.stream = stream;
    this.began = began;
  }

  static FeedPlace of(Attributes stored) {
    FeedPlace place =
        new FeedPlace(stored.text("stream"), Instant.ofEpochMilli(stored.number("began")));
    stored
        .get("shards", Attributes.class)
        .forEach((id, shard) -> place.put(id, ShardPlace.of((Attributes) shard), false));
    place.replay(
        stored.get("toReplay", Attributes.class),
        Instant.ofEpochMilli(stored.number("replayEnded")));
    return place;
  }

  /** Returns it for saving. */
  synchronized Attributes toAttributes() {
    unsaved = false;
    Attributes.Builder all = Attributes.builder(shards.size());
    shards.forEach((id, shard) -> all.put(id, shard.toAttributes()));
    return Attributes.builder(5)
        .put("began", began.toEpochMilli())
        .put("replayEnded", replayEnded.toEpochMilli())
        .put("shards", all.build())
        .put("stream", stream)
        .put("toReplay", toReplay)
        .build();
  }

  /** Returns whether a restart from the last saved place would deliver something again. */
  synchronized boolean isUnsaved() {
    return unsaved;
  }

  synchronized Map<String, ShardPlace> shards() {
    return new LinkedHashMap<>(shards);
  }

  synchronized ShardPlace shard(String id) {
    return requireNonNull(shards.get(id));
  }

  synchronized void put(String shard, ShardPlace place, boolean afterDelivery) {
    shards.put(shard, place);
    unsaved |= afterDelivery;
  }

  synchronized Attributes toReplay() {
    return toReplay;
  }

  /**
   * Returns the time up to which the stream's records may be older than what the last replay
   * delivered.
   */
  synchronized Instant replayedUntil() {
    return replayEnded.equals(Instant.EPOCH) ? Instant.MIN : replayEnded.plus(CLOCK_MARGIN);
  }

  synchronized void replay(Attributes left, Instant now) {
    toReplay = left;
    replayEnded = now;
    unsaved = true;
  }

  /** Throws if records may have left the stream where no sequence number would show it. */
  void checkKept(ShardPlace shard, Timing timing) {
    if (shard.start().sequence().isEmpty()
        && timing.since(shard.time()).compareTo(SURELY_KEPT) > 0) {
      throw new FeedExpiredException("it was last up to date at " + shard.time(), null);
    }
  }

  /**
   * Takes in a listing of the stream. It adds the shards whose parents are finished, and returns
   * whether every finished one has a child.
   */
  synchronized boolean follow(List<ChangeStream.Shard> listing, Instant now) {
    Map<String, String> parents = new HashMap<>();
    listing.forEach(shard -> parents.put(shard.id(), shard.parent()));
    // A listing can lag. Without one of these shards, its ancestors would look new.
    if (!parents.keySet().containsAll(shards.keySet())) {
      return false;
    }
    Set<String> finished = new HashSet<>();
    shards.forEach(
        (id, place) -> {
          String ancestor = place.finished() ? id : parents.get(id);
          while (ancestor != null && parents.containsKey(ancestor) && finished.add(ancestor)) {
            ancestor = parents.get(ancestor);
          }
        });
    for (ChangeStream.Shard shard : listing) {
      if (!finished.contains(shard.id())
          && (finished.contains(shard.parent()) || !parents.containsKey(shard.parent()))) {
        ShardPlace parent = shards.get(shard.parent());
        shards.putIfAbsent(
            shard.id(),
            new ShardPlace(ChangeStream.Start.OLDEST, parent == null ? now : parent.time(), false));
      }
    }
    Set<String> continued = shards.keySet().stream().map(parents::get).collect(Collectors.toSet());
    shards.keySet().removeIf(continued::contains);
    return shards.values().stream().noneMatch(ShardPlace::finished);
  }
}
