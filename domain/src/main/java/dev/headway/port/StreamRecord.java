package dev.headway.port;

import dev.headway.errors.HeadwayException;
import java.time.Instant;
import java.util.Optional;

/** One record of a {@link ChangeStream}: what one write did to one item. */
public interface StreamRecord {
  /** Returns its place in its shard. */
  String sequence();

  /** Returns about when it was written. */
  Instant time();

  /**
   * Returns what it did to the head of a record or a conversation, or to a report, of that kind and
   * type; empty for any other item.
   *
   * @throws HeadwayException if it is such an item and cannot be read
   */
  Optional<ItemChange> change(RecordKey.Kind kind, String type);
}
