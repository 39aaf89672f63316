package dev.headway.engine.indexes;

import dev.headway.engine.Engine;
import dev.headway.engine.paging.PageLimit;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Fanout;
import dev.headway.internal.scalars.Utf8;
import dev.headway.port.IndexRow;
import dev.headway.port.Slice;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Merges the shards of an index into one list behind one cursor. A record that is moving can show
 * up twice in an index, and is shown once in a page or a stream.
 *
 * @param <R> a row of the index
 * @param <E> an item
 */
public abstract class MergingPager<R extends IndexRow, E> extends Pager<E> {
  private static final int PARALLEL_SHARDS = 16;

  /** Stands in a position for a shard that has no more. */
  private static final Value ENDED = Value.Null.INSTANCE;

  private final Engine engine;
  private final int shards;
  private final boolean descending;

  /** Creates a pager over that many shards. */
  protected MergingPager(Engine engine, int shards, boolean descending) {
    super(engine.timing());
    this.engine = engine;
    this.shards = shards;
    this.descending = descending;
  }

  /** Reads one shard. */
  protected abstract Slice<R, Attributes> query(
      int shard, @Nullable Attributes after, int limit, Duration timeout);

  /** Returns the items for these hits, leaving out any that is not to be shown. */
  protected abstract List<E> resolve(List<R> hits, Deadline deadline);

  @Override
  protected Slice<E, Attributes> read(
      @Nullable Attributes position, PageLimit page, Deadline deadline) {
    int limit = page.items();
    Map<String, Value> positions = new HashMap<>(position == null ? Map.of() : position.toMap());
    if (position != null) {
      check(position);
    }
    List<Integer> open =
        IntStream.range(0, shards)
            .filter(shard -> !ENDED.equals(positions.get("" + shard)))
            .boxed()
            .toList();
    // One more than is needed tells whether this is the last page.
    int each = 1 + Math.min(limit, 4 + 2 * limit / Math.max(1, open.size()));
    List<Feed> feeds =
        Fanout.map(
            engine.timing(),
            scope(),
            open,
            PARALLEL_SHARDS,
            shard -> {
              Attributes after = (Attributes) positions.get("" + shard);
              return new Feed(
                  shard,
                  resuming(
                      scope(),
                      after,
                      () ->
                          engine.request(
                              scope(), deadline, timeout -> query(shard, after, each, timeout))));
            });
    Comparator<Feed> order =
        Comparator.comparing(
            feed -> feed.hits.element().sort(), descending ? Utf8.ORDER.reversed() : Utf8.ORDER);
    List<R> merged = new ArrayList<>();
    // A shard that has run dry before its end may hold the very next hit.
    while (merged.size() < limit
        && feeds.stream().noneMatch(feed -> feed.hits.isEmpty() && feed.resume != null)) {
      Feed next = feeds.stream().filter(feed -> !feed.hits.isEmpty()).min(order).orElse(null);
      if (next == null) {
        break;
      }
      R hit = next.hits.remove();
      merged.add(hit);
      positions.put("" + next.shard, hit.position());
    }
    feeds.stream()
        .filter(feed -> feed.hits.isEmpty())
        .forEach(feed -> positions.put("" + feed.shard, feed.resume == null ? ENDED : feed.resume));
    boolean ended = feeds.stream().allMatch(feed -> feed.hits.isEmpty() && feed.resume == null);
    return new Slice<>(resolve(merged, deadline), ended ? null : Attributes.of(positions));
  }

  private void check(Attributes position) {
    long known =
        IntStream.range(0, shards)
            .mapToObj(shard -> position.get("" + shard))
            .filter(value -> value instanceof Attributes || ENDED.equals(value))
            .count();
    if (known != position.size()) {
      throw new IllegalArgumentException("it holds something else than the shards' positions");
    }
  }

  private final class Feed {
    final int shard;
    final Deque<R> hits;
    final @Nullable Attributes resume;

    Feed(int shard, Slice<R, Attributes> slice) {
      this.shard = shard;
      this.hits = new ArrayDeque<>(slice.items());
      this.resume = slice.resume();
    }
  }
}
