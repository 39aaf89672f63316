package dev.headway.engine.feed;

import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.Wallet;
import dev.headway.engine.Rig;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.CommitResult;
import dev.headway.records.Version;
import dev.headway.records.VersionChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A wallet's feed on simulated time. A change is listed as its record's id and its number. */
abstract class FeedRig extends Rig {
  static final FollowOptions DEFAULTS = FollowOptions.defaults();
  static final Duration MINUTE = Duration.ofMinutes(1);

  final InMemoryStorage table = ((InMemoryStorage) memory).withStream();
  final List<String> seen = new ArrayList<>();

  @AfterEach
  void closeRival() {
    other.close();
  }

  Follower follow(FollowOptions options) {
    return headway.follow("f", wallets.onChange(this::see), options);
  }

  void see(VersionChange<?> change) {
    seen.add(
        change.version().id()
            + change.version().number()
            + (change.version().status() == Version.Status.LIVE
                ? ""
                : " " + change.version().status()));
  }

  /** Follows until it is idle, and closes. */
  void catchUp(FollowOptions options) {
    try (Follower follower = follow(options)) {
      follower.awaitIdle(MINUTE);
    }
  }

  /** Gives each of these records one more version. */
  void write(String... ids) {
    Stream.of(ids).forEach(id -> rival.createOrUpdate(id, before -> Wallet.of(1)));
  }

  /** Cuts the instance off from the store, as a crash does. */
  void crash() {
    always(CommitCall.class, call -> new CommitResult.TryAgain(down));
    always(HeadsCall.class, throwing(down));
  }
}
