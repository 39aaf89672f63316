package dev.headway.engine.heads;

import static dev.headway.engine.heads.CarrySpaceTest.marker;
import static dev.headway.engine.heads.CarrySpaceTest.version;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.sizes.Sizes;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeadCacheTest {
  private static final RecordKey KEY = new RecordKey("T", "k");

  @Test
  void theCacheDropsTheHeadsThatWereUsedLongestAgo() {
    long one = Sizes.heap(KEY, Head.NONE);
    HeadCache cache = new HeadCache(2 * one);
    CachedHead a = use(cache, "a");
    CachedHead b = use(cache, "b");
    assertThat(use(cache, "a")).isSameAs(a);

    use(cache, "c");

    assertThat(use(cache, "a")).isSameAs(a);
    assertThat(use(cache, "b")).isNotSameAs(b);
  }

  @Test
  void aCachedHeadsSizeCountsWhatItHolds() {
    StoredVersion newest = version(2, 10_000);
    Head head =
        new Head(
            new Head.Token(2, "c", 0),
            newest,
            1,
            Head.Expiring.NONE,
            List.of(),
            List.of(version(1, 1000), newest),
            List.of(marker(500)));

    assertThat(Sizes.heap(KEY, head)).isBetween(24_500L, 24_900L);
    assertThat(
            Stream.of(1, 1001)
                .map(length -> Sizes.heap(new RecordKey("T", "k".repeat(length)), Head.NONE)))
        .containsExactly(798L, 2798L);
  }

  @Test
  void leasesAreGrantedInTheOrderOfAsking() {
    HeadCache cache = new HeadCache(0);
    RecordKey other = new RecordKey("T", "other");
    HeadCache.Lease first = cache.lease(List.of(KEY));
    assertThat(first.isWanted()).isFalse();
    HeadCache.Lease both = cache.lease(List.of(KEY, other));
    HeadCache.Lease last = cache.lease(List.of(other));
    assertThat(List.of(first.isWanted(), both.granted.isDone(), last.granted.isDone()))
        .containsExactly(true, false, false);

    first.release();

    assertThat(List.of(both.granted.isDone(), last.granted.isDone())).containsExactly(true, false);
  }

  private static CachedHead use(HeadCache cache, String id) {
    HeadCache.Lease lease = cache.lease(List.of(new RecordKey("T", id)));
    lease.release();
    return lease.heads.get(0);
  }
}
