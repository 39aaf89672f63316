package dev.headway.feed;

import dev.headway.checks.ScanOptions;
import dev.headway.errors.InvalidInputException;
import java.time.Duration;

/**
 * How a follower runs. Start from {@link #defaults()}.
 *
 * @param start where it begins if it has no place yet
 * @param onReplay is told when a replay begins and ends
 * @param replayRate the limits on a replay's reads; its other settings do not count
 * @param pollInterval the pause between reads of a shard that has nothing new
 * @param lease for how long a follower that was killed keeps others out
 */
public record FollowOptions(
    Start start,
    ChangeHandler<Replay> onReplay,
    ScanOptions replayRate,
    Duration pollInterval,
    Duration lease) {
  /** Where a new follower begins. */
  public enum Start {
    /** At the oldest change in the stream, which keeps 24 hours. */
    OLDEST,
    /** At the changes that are made from now on. */
    NOW,
    /**
     * With all that the table holds, and then the stream. It does so again if its place has
     * expired.
     */
    REPLAY
  }

  /** Checks the times. */
  public FollowOptions {
    if (pollInterval.compareTo(Duration.ofMillis(1)) < 0
        || pollInterval.compareTo(Duration.ofMinutes(5)) > 0
        || lease.compareTo(Duration.ofSeconds(1)) < 0
        || lease.compareTo(Duration.ofHours(1)) > 0) {
      throw new InvalidInputException(
          "FollowOptions: the poll interval is from 1 ms to 5 minutes, and the lease from a second to an hour",
          null);
    }
  }

  /**
   * Returns a start at the oldest change, four reads of a shard in a second, and a lease of 15
   * seconds.
   */
  public static FollowOptions defaults() {
    return new FollowOptions(
        Start.OLDEST,
        phase -> {},
        ScanOptions.defaults(),
        Duration.ofMillis(250),
        Duration.ofSeconds(15));
  }

  /** Returns a copy that starts with the changes that are made from now on. */
  public FollowOptions fromNow() {
    return new FollowOptions(Start.NOW, onReplay, replayRate, pollInterval, lease);
  }

  /**
   * Returns a copy that starts with a replay of the table, and replays it again if its place has
   * expired.
   */
  public FollowOptions withReplay(ChangeHandler<Replay> announcements) {
    return new FollowOptions(Start.REPLAY, announcements, replayRate, pollInterval, lease);
  }

  /**
   * Returns a copy whose replay reads as many items and read units in a second as those options
   * allow.
   */
  public FollowOptions withReplayRate(ScanOptions rate) {
    return new FollowOptions(start, onReplay, rate, pollInterval, lease);
  }

  /** Returns a copy with that pause. DynamoDB bills each read. */
  public FollowOptions withPollInterval(Duration pause) {
    return new FollowOptions(start, onReplay, replayRate, pause, lease);
  }

  /** Returns a copy with that lease, which is renewed by a write three times in each. */
  public FollowOptions withLease(Duration length) {
    return new FollowOptions(start, onReplay, replayRate, pollInterval, length);
  }
}
