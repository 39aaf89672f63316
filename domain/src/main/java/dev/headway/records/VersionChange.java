package dev.headway.records;

import dev.headway.errors.UnreadableStateException;
import dev.headway.feed.FeedChange;
import java.util.Optional;

/**
 * A new version of a record, as the change feed delivers it.
 *
 * @param changeId see {@link FeedChange#changeId}
 * @param version its status tells an update from a delete and an erasure. It is pruned if retention
 *     or an erase removed it before it could be read
 * @param previous the version before it; empty for the first. It is pruned if it is not to be had,
 *     and always for an erasure
 * @param replayed see {@link FeedChange#replayed}
 * @param <T> the state's type
 */
public record VersionChange<T>(
    String changeId, Version<T> version, Optional<Version<T>> previous, boolean replayed)
    implements FeedChange {
  /**
   * Returns the state before this change; empty unless the previous version is live.
   *
   * @throws UnreadableStateException if that state does not fit the type
   */
  public Optional<T> before() {
    return previous.flatMap(VersionChange::liveState);
  }

  /** Returns the state after it; empty unless the version is live. */
  public Optional<T> after() {
    return liveState(version);
  }

  private static <T> Optional<T> liveState(Version<T> version) {
    return version.status() == Version.Status.LIVE
        ? Optional.of(version.state())
        : Optional.empty();
  }
}
