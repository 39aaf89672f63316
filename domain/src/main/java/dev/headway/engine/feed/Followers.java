package dev.headway.engine.feed;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.feed.Subscription;
import dev.headway.internal.scalars.Names;
import dev.headway.port.ChangeStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The followers of one instance, which end with it. */
public final class Followers {
  private static final int MAX_NAME_BYTES = 256;

  private final Engine engine;
  private final Set<StreamFollower> running = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  public Followers(Engine engine) {
    this.engine = engine;
  }

  /** Starts one that keeps its place under that name. */
  public Follower follow(String name, Subscription subscription, FollowOptions options) {
    return start(
        Names.check("Headway", "follower's name", name, MAX_NAME_BYTES), subscription, options);
  }

  /** Starts one that keeps no place. */
  public Follower tail(Subscription subscription, FollowOptions options) {
    return start("", subscription, options);
  }

  /** Closes them all, within one deadline. */
  public void close() {
    closed = true;
    List<StreamFollower> all = List.copyOf(running);
    all.forEach(StreamFollower::stop);
    Deadline deadline = engine.timing().deadline();
    all.forEach(follower -> follower.awaitStop(deadline));
  }

  private Follower start(String name, Subscription subscription, FollowOptions options) {
    ChangeStream stream =
        engine
            .storage()
            .changes()
            .orElseThrow(
                () ->
                    new StoreRejectedException(
                        "the storage has no change stream; ask for one with its withStream method, and call ensureTable()",
                        null));
    StreamFollower follower =
        new StreamFollower(
            StoredSubscription.on(engine, subscription),
            name,
            requireNonNull(options, "options"),
            stream);
    running.add(follower);
    var unused = follower.ended.whenComplete((result, failure) -> running.remove(follower));
    if (closed) {
      follower.ended.complete(null);
      throw new CallAbortedException("the change feed: the instance is closed", null);
    }
    follower.start();
    return follower;
  }
}
