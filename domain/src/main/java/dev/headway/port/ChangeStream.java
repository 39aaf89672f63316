package dev.headway.port;

import dev.headway.errors.FeedExpiredException;
import dev.headway.errors.LayoutMismatchException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The optional port for the change feed: the store's log of its items' changes. Its methods keep
 * the general rules of {@link VersionStore}.
 *
 * <p>Duty F1. Each change of a head's number, and each new or removed report, is in one shard,
 * once. The changes of one item are in order within a shard, and go on in one of its children once
 * it is closed.
 */
public interface ChangeStream {
  /**
   * One part of the log.
   *
   * @param id unique within its stream
   * @param parent the shard that it continues; empty if there is none
   * @param closed whether it takes no more records
   */
  record Shard(String id, String parent, boolean closed) {}

  /**
   * Where to begin reading a shard.
   *
   * @param kind how the place is given
   * @param sequence a record's, for the kinds that need one; otherwise empty
   */
  record Start(Kind kind, String sequence) {
    /** At the oldest record that is still kept. */
    public static final Start OLDEST = new Start(Kind.OLDEST, "");

    /** After the newest record. */
    public static final Start NEXT = new Start(Kind.NEXT, "");

    /** The ways to name a place. */
    public enum Kind {
      OLDEST,
      NEXT,
      AT,
      AFTER
    }
  }

  /**
   * What one read gave.
   *
   * @param records in order. There may be none, even in the middle of a shard
   * @param next the iterator for the next read; null at the end of a closed shard
   * @param caughtUp true only if the store knows that no acknowledged write is still to come in
   *     this shard
   */
  record Batch(List<StreamRecord> records, @Nullable String next, boolean caughtUp) {}

  /**
   * Returns the name of the current stream. One that is turned off and on again has another.
   *
   * @throws LayoutMismatchException if it is off, or lacks the items as they were before or after
   */
  String current(Duration timeout);

  /**
   * Returns some of a stream's shards, from the start or after the one that an earlier slice named.
   */
  Slice<Shard, String> shards(String stream, @Nullable String after, Duration timeout);

  /**
   * Returns a start after a shard's newest record. A store that can name that place should, so that
   * a follower can keep it.
   */
  default Start end(String stream, String shard, Duration timeout) {
    return Start.NEXT;
  }

  /**
   * Duty F2. Returns an iterator for {@link #read}.
   *
   * @throws FeedExpiredException if that place, or the whole shard, is no longer kept
   */
  String open(String stream, String shard, Start start, Duration timeout);

  /**
   * Returns the next records; empty if the iterator is too old, so that another has to be opened.
   *
   * @throws FeedExpiredException as {@link #open} does
   */
  Optional<Batch> read(String iterator, Duration timeout);
}
