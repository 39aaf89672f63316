package dev.headway.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.Head;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The room on a head, and in the cache of heads. */
class BoundsTest {
  private static final RecordKey KEY = new RecordKey("T", "k");

  private final Hold hold = new Hold();

  @Test
  void aCommitsOwnEntriesFillThirtyTwoKilobytes() {
    // A version costs 16 bytes, 3 + 1 + 1 for its difference, its text, and 3 for its note.
    hold.add(version(1, 10_000));
    hold.add(version(2, 22_720));
    StoredVersion next = version(3, 1);

    assertThat(hold.fits(next, null, next.state(), true)).isTrue();
    assertThat(hold.fits(next, marker(1), next.state(), true)).isFalse();
    hold.add(next);
    assertThat(hold.fits(null, null, next.state(), true)).isTrue();
    hold.add(marker(1));
    assertThat(hold.fits(null, null, next.state(), true)).isFalse();
    assertThat(hold.fits(next, marker(32_728), next.state(), false)).isFalse();
    assertThat(hold.fits(next, marker(32_727), next.state(), false)).isTrue();
  }

  @Test
  void aLargeStateLeavesAThirdOfWhatIsLeftOfTheItem() {
    Attributes large = version(1, 400_000 - 5 - 300).state();

    assertThat(
            List.of(
                hold.fits(null, marker(80), large, true), hold.fits(null, marker(81), large, true)))
        .containsExactly(true, false);
  }

  @ParameterizedTest
  @CsvSource({"100,false,861", "11000,false,965", "100,true,32744"})
  void earlierVersionsRideInTheSlackOfAWriteUnitUnlessTheWriterIsContending(
      int stateBytes, boolean contending, int most) {
    StoredVersion own = version(2, stateBytes);
    hold.add(own);

    assertThat(
            IntStream.of(most, most + 1)
                .mapToObj(
                    bytes ->
                        hold.overloadedBy(
                            List.of(version(1, bytes)), List.of(), own.state(), true, contending)))
        .containsExactly(false, true);
  }

  @Test
  void aHeadInheritsAboutAThousandEntries() {
    assertThat(
            IntStream.of(1023, 1024)
                .mapToObj(
                    count ->
                        hold.overloadedBy(
                            List.of(version(1, 1)),
                            Collections.nCopies(count, marker(1)),
                            Attributes.EMPTY,
                            true,
                            true)))
        .containsExactly(false, true);
  }

  @Test
  void theCacheDropsTheHeadsThatWereUsedLongestAgo() {
    long one = new Track(KEY, new CacheOdds(1)).footprint();
    Tracks tracks = new Tracks(2 * one);
    Track a = use(tracks, "a");
    Track b = use(tracks, "b");
    assertThat(use(tracks, "a")).isSameAs(a);

    use(tracks, "c");

    assertThat(use(tracks, "a")).isSameAs(a);
    assertThat(use(tracks, "b")).isNotSameAs(b);
  }

  @Test
  void aTracksFootprintCountsWhatItsHeadHolds() {
    Track track = new Track(KEY, new CacheOdds(1));
    StoredVersion newest = version(2, 10_000);
    track.learn(
        new Head(
            new Head.Token(2, "c", 0),
            newest,
            1,
            Head.Expiring.NONE,
            List.of(),
            List.of(version(1, 1000), newest),
            List.of(marker(500))),
        0);

    assertThat(track.footprint()).isBetween(24_500L, 24_900L);
    assertThat(
            Stream.of(1, 1001)
                .map(
                    length ->
                        new Track(new RecordKey("T", "k".repeat(length)), new CacheOdds(1))
                            .footprint()))
        .containsExactly(798L, 2798L);
  }

  @Test
  void leasesAreGrantedInTheOrderOfAsking() {
    Tracks tracks = new Tracks(0);
    RecordKey other = new RecordKey("T", "other");
    Tracks.Lease first = tracks.lease(List.of(KEY));
    assertThat(first.wanted()).isFalse();
    Tracks.Lease both = tracks.lease(List.of(KEY, other));
    Tracks.Lease last = tracks.lease(List.of(other));
    assertThat(List.of(first.wanted(), both.granted.isDone(), last.granted.isDone()))
        .containsExactly(true, false, false);

    first.release();

    assertThat(List.of(both.granted.isDone(), last.granted.isDone())).containsExactly(true, false);
  }

  private static Track use(Tracks tracks, String id) {
    Tracks.Lease lease = tracks.lease(List.of(new RecordKey("T", id)));
    lease.release();
    return lease.tracks.get(0);
  }

  private static StoredVersion version(int number, int bytes) {
    return new StoredVersion(
        KEY,
        number,
        Instant.EPOCH,
        "c",
        Attributes.builder(1).put("t", ("" + number).repeat(bytes)).build());
  }

  /** It costs 16 bytes, its id, 1 for its fingerprint and 3 for its reason. */
  private static Marker marker(int idBytes) {
    return new Marker(
        KEY, "r".repeat(idBytes), "f", Marker.Answer.APPLIED, 1, "c", Attributes.EMPTY);
  }

  @Test
  void whatACommitCarriesItselfComesOutOfTheAllowanceForEarlierEntries() {
    // The commit's own: 124 for its first version and 30 for an id. Each of three entries adds 170.
    hold.add(version(2, 100));
    StoredVersion last = version(3, 1);
    hold.add(last);
    hold.add(marker(10));
    int slack = 1024 - (200 + 6 + 1 + 3) - 154;

    // The earlier version equals the commit's first, and so costs 22; an id costs 20 beside its
    // text.
    List<StoredVersion> older = List.of(version(1, 0).withState(version(2, 100).state()));
    Map.of(false, slack + 3 * 170 - 42, true, 32 * 1024 - 154 - 42)
        .forEach(
            (contending, most) ->
                assertThat(
                        Stream.of(most, most + 1)
                            .map(
                                bytes ->
                                    hold.overloadedBy(
                                        older,
                                        List.of(marker(bytes)),
                                        last.state(),
                                        true,
                                        contending)))
                    .containsExactly(false, true));
  }
}
