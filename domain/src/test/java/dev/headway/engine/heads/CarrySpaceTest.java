package dev.headway.engine.heads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.Entry;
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

class CarrySpaceTest {
  private static final RecordKey KEY = new RecordKey("T", "k");

  private final CarrySpace space = new CarrySpace(KEY);

  @Test
  void aCommitsOwnEntriesFillThirtyTwoKilobytes() {
    // A version costs 16 bytes, 3 + 1 + 1 for its difference, its text, and 3 for its note.
    space.add(version(1, 10_000), null, List.of());
    space.add(version(2, 22_720), null, List.of());
    StoredVersion next = version(3, 1);

    assertThat(space.fits(next, null, List.of(), next.state(), true)).isTrue();
    assertThat(space.fits(next, marker(1), List.of(), next.state(), true)).isFalse();
    space.add(next, null, List.of());
    assertThat(space.fits(null, null, List.of(), next.state(), true)).isTrue();
    space.add(null, marker(1), List.of());
    assertThat(space.fits(null, null, List.of(), next.state(), true)).isFalse();
    assertThat(space.fits(next, marker(32_728), List.of(), next.state(), false)).isFalse();
    assertThat(space.fits(next, marker(32_727), List.of(), next.state(), false)).isTrue();
  }

  @Test
  void aLargeStateLeavesAThirdOfWhatIsLeftOfTheItem() {
    Attributes large = version(1, 400_000 - 5 - 300).state();

    assertThat(
            List.of(
                space.fits(null, marker(80), List.of(), large, true),
                space.fits(null, marker(81), List.of(), large, true)))
        .containsExactly(true, false);
  }

  @ParameterizedTest
  @CsvSource({"100,false,861", "11000,false,965", "100,true,32744"})
  void earlierVersionsAreCarriedInTheSlackOfAWriteUnitUnlessTheWriterIsContending(
      int stateBytes, boolean contending, int most) {
    StoredVersion own = version(2, stateBytes);
    space.add(own, null, List.of());

    assertThat(
            IntStream.of(most, most + 1)
                .mapToObj(
                    bytes ->
                        space.isOverfilledBy(
                            List.of(version(1, bytes)), own.state(), true, contending)))
        .containsExactly(false, true);
  }

  @Test
  void aHeadInheritsAboutAThousandEntries() {
    assertThat(
            IntStream.of(1023, 1024)
                .mapToObj(
                    count ->
                        space.isOverfilledBy(
                            Stream.<Entry>concat(
                                    Stream.of(version(1, 1)),
                                    Collections.nCopies(count, marker(1)).stream())
                                .toList(),
                            Attributes.EMPTY,
                            true,
                            true)))
        .containsExactly(false, true);
  }

  @Test
  void whatACommitCarriesItselfComesOutOfTheAllowanceForEarlierEntries() {
    // The commit's own: 124 for its first version and 30 for an id. Each of three entries adds 170.
    space.add(version(2, 100), null, List.of());
    StoredVersion last = version(3, 1);
    space.add(last, null, List.of());
    space.add(null, marker(10), List.of());
    int slack = 1024 - (200 + 6 + 1 + 3) - 154;

    // The earlier version equals the commit's first, and so costs 22; an id costs 20 beside its
    // text.
    StoredVersion older = version(1, 0).withState(version(2, 100).state());
    Map.of(false, slack + 3 * 170 - 42, true, 32 * 1024 - 154 - 42)
        .forEach(
            (contending, most) ->
                assertThat(
                        Stream.of(most, most + 1)
                            .map(
                                bytes ->
                                    space.isOverfilledBy(
                                        List.of(older, marker(bytes)),
                                        last.state(),
                                        true,
                                        contending)))
                    .containsExactly(false, true));
  }

  static StoredVersion version(int number, int bytes) {
    return new StoredVersion(
        KEY,
        number,
        Instant.EPOCH,
        "c",
        Attributes.builder(1).put("t", ("" + number).repeat(bytes)).build());
  }

  /** It costs 16 bytes, its id, 1 for its fingerprint and 3 for its reason. */
  static Marker marker(int idBytes) {
    return new Marker(
        KEY, "r".repeat(idBytes), "f", Marker.Answer.APPLIED, 1, "c", Attributes.EMPTY);
  }
}
