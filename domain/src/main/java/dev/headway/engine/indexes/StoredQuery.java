package dev.headway.engine.indexes;

import dev.headway.engine.paging.PageLimit;
import dev.headway.engine.time.Deadline;
import dev.headway.indexes.IndexQuery;
import dev.headway.indexes.Key;
import dev.headway.internal.encoding.Digest;
import dev.headway.internal.scalars.Utf8;
import dev.headway.port.Head;
import dev.headway.port.IndexHit;
import dev.headway.port.IndexRange;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A range of a derived index as a list. */
final class StoredQuery<E> extends MergingPager<IndexHit, E> implements IndexQuery<E> {
  private final IndexedType type;
  private final Derivation<?> derivation;
  private final IndexRange range;
  private final Function<StoredVersion, E> item;
  private final Function<E, String> id;

  StoredQuery(
      IndexedType type,
      Derivation<?> derivation,
      IndexRange range,
      Function<StoredVersion, E> item,
      Function<E, String> id) {
    super(type.engine(), derivation.index().shards(), range.descending());
    this.type = type;
    this.derivation = derivation;
    this.range = range;
    this.item = item;
    this.id = id;
  }

  @Override
  public IndexQuery<E> descending() {
    return narrowed(range.low(), range.high(), true);
  }

  @Override
  public IndexQuery<E> startingWith(Key parts) {
    return from(parts).to(parts);
  }

  @Override
  public IndexQuery<E> startingWithText(Key parts) {
    return parts.toString().isEmpty()
        ? this
        : narrowed(checked(parts), parts + Derivation.HIGHEST, range.descending());
  }

  @Override
  public IndexQuery<E> from(Key lowest) {
    return narrowed(checked(lowest), range.high(), range.descending());
  }

  @Override
  public IndexQuery<E> to(Key highest) {
    checked(highest);
    return narrowed(range.low(), highest.upperBound(), range.descending());
  }

  @Override
  protected String scope() {
    // A digest, because messages show this and keys may be personal.
    Attributes asked =
        Attributes.builder(1)
            .put("range", List.of(type.kind(), range, derivation.index().shards()).toString())
            .build();
    return type.type() + " in " + derivation.index() + " (query " + Digest.text(asked) + ")";
  }

  @Override
  protected Slice<E, Attributes> read(
      @Nullable Attributes position, PageLimit limit, Deadline deadline) {
    type.checkShards(derivation.index(), deadline);
    return super.read(position, limit, deadline);
  }

  @Override
  protected Object identity(E found) {
    return id.apply(found);
  }

  @Override
  protected Slice<IndexHit, Attributes> query(
      int shard, @Nullable Attributes after, int limit, Duration timeout) {
    if (Utf8.ORDER.compare(range.low(), range.high()) > 0) {
      return new Slice<>(List.of(), null);
    }
    String partition = Shards.name(range.partition(), shard, derivation.index().shards());
    return type.engine()
        .store()
        .query(
            new IndexRange(range.index(), partition, range.low(), range.high(), range.descending()),
            after,
            limit,
            timeout);
  }

  @Override
  protected List<E> resolve(List<IndexHit> hits, Deadline deadline) {
    List<IndexHit> ours =
        hits.stream()
            .filter(hit -> hit.key().kind() == type.kind() && hit.key().type().equals(type.type()))
            .toList();
    Predicate<IndexHit> whole = hit -> derivation.index().holdsState() && hit.newest() != null;
    Map<RecordKey, Head> heads =
        type.engine()
            .heads(ours.stream().filter(whole.negate()).map(IndexHit::key).toList(), deadline);
    List<E> items = new ArrayList<>();
    for (IndexHit hit : ours) {
      StoredVersion newest =
          whole.test(hit) ? hit.newest() : heads.getOrDefault(hit.key(), Head.NONE).newest();
      if (newest != null && type.isShown(newest) && belongsHere(newest)) {
        items.add(item.apply(newest));
      }
    }
    return items;
  }

  /**
   * A record that has moved within the range is still shown, so that a busy one does not vanish.
   */
  private boolean belongsHere(StoredVersion newest) {
    RecordKey key = newest.key();
    return derivation
        .entry(key, newest.state(), type.timeOf().apply(newest))
        .filter(
            entry ->
                entry
                    .partition()
                    .equals(Shards.of(range.partition(), key.id(), derivation.index().shards())))
        .filter(
            entry ->
                Utf8.ORDER.compare(range.low(), entry.sort()) <= 0
                    && Utf8.ORDER.compare(entry.sort(), range.high()) <= 0)
        .isPresent();
  }

  private String checked(Key bound) {
    return Derivation.sort(type.type() + " in " + derivation.index(), bound);
  }

  private IndexQuery<E> narrowed(String low, String high, boolean descending) {
    IndexRange next =
        new IndexRange(
            range.index(),
            range.partition(),
            Collections.max(List.of(low, range.low()), Utf8.ORDER),
            Collections.min(List.of(high, range.high()), Utf8.ORDER),
            descending);
    return new StoredQuery<>(type, derivation, next, item, id);
  }
}
