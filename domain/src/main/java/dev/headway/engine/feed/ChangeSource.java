package dev.headway.engine.feed;

import dev.headway.engine.listing.ScanPlan;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.feed.FeedChange;
import dev.headway.internal.encoding.Digest;
import dev.headway.port.ItemChange;
import dev.headway.port.RecordKey;
import dev.headway.state.Attributes;

/**
 * Makes one type's changes of what the stream and the table hold. Every way to run a subscription
 * uses it.
 *
 * @param <C> a change
 * @param <E> what a replay's scan finds
 */
public interface ChangeSource<C extends FeedChange, E> {
  /** Returns the scan of a replay, which also names the type. */
  ScanPlan<E> plan();

  /** Delivers the changes of one write (rule 25), less those that a replay has covered. */
  void decode(ItemChange change, Replayed replayed, Delivery<C> delivery);

  /**
   * Delivers what a replay has found, and notes that it has. It counts what more it reads in {@code
   * rate}.
   */
  void replay(E found, Replayed replayed, ReadRate rate, Delivery<C> delivery);

  /** Returns the id of the change that {@code event} names among those of its key. */
  static String changeId(RecordKey key, String event) {
    return Digest.text(
        Attributes.builder(3)
            .put("event", event)
            .put("key", key.toString())
            .put("kind", key.kind().name())
            .build());
  }
}
