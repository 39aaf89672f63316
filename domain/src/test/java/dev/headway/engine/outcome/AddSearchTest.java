package dev.headway.engine.outcome;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.PortRequest;
import dev.headway.engine.Journals;
import dev.headway.engine.Rig;
import dev.headway.port.Add;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The search for an entry of two adds that has left the journal. Its writer saw version 10, and its
 * first version is at most 15. The owners of the versions from 11 on are written as letters: "m"
 * for that entry, "o" for another, and a dot for a version that is not to be seen.
 */
class AddSearchTest extends Rig {
  private static final AddSearch SEARCH =
      AddSearch.of(
          new Add(
              KEY,
              Journals.committed(10),
              Journals.entry("m", List.of(Journals.ONE, Journals.ONE)),
              15,
              Map.of()));

  @ParameterizedTest
  @CsvSource({"mmo,1,11", "oooommoo,1,15", "mm.o,1,11", "mmo,12,11", "oooommoo,16,15", "omm,13,12"})
  void itIsFoundByItsVersionsAndCountedBackWhereTheFirstIsPruned(
      String owners, long floor, long number) {
    AddSearch.Found found = search(owners, floor, 1);

    assertThat(found.finding()).isEqualTo(DecidingVersion.Finding.LANDED);
    assertThat(found.number()).isEqualTo(number);
    assertThat(found.version(0) == null).isEqualTo(number < floor);
    assertThat(found.version(1).number()).isEqualTo(number + 1);
  }

  @ParameterizedTest
  @CsvSource({
    "o,1,LOST",
    "oooooo.o,1,LOST",
    ".oooooo,1,NOT_FOUND",
    "ooooo.o,1,NOT_FOUND",
    "ooooooo,12,NOT_FOUND",
    "m.o,1,NOT_FOUND",
    "mm.o,12,NOT_FOUND"
  })
  void itIsLostOnlyIfEveryVersionThatItCouldHaveMadeIsAnothers(
      String owners, long floor, DecidingVersion.Finding finding) {
    assertThat(search(owners, floor, 1).finding()).isEqualTo(finding);
  }

  @Test
  void onlyTheItemsThatTheHeadDoesNotCarryAreRead() {
    assertThat(search("ooooooo", 1, 4).finding()).isEqualTo(DecidingVersion.Finding.LOST);

    assertThat(calls(VersionsCall.class))
        .map(PortRequest::args)
        .containsExactly(new VersionsCall(KEY, 11, 13, 3));
  }

  @Test
  void aCarriedVersionOutsideItsRangeStandsForNoneInside() {
    assertThat(search("o.ooooo", 1, 3).finding()).isEqualTo(DecidingVersion.Finding.NOT_FOUND);
  }

  /** The head carries that many of the last versions, and the others have items. */
  private AddSearch.Found search(String owners, long floor, int carried) {
    List<StoredVersion> versions =
        IntStream.range(0, owners.length())
            .filter(i -> owners.charAt(i) != '.')
            .mapToObj(
                i ->
                    new StoredVersion(
                        KEY, 11 + i, NOON, owners.substring(i, i + 1), Attributes.EMPTY))
            .toList();
    int items = versions.size() - carried;
    store.write(List.<Entry>copyOf(versions.subList(0, items)), ANY);
    StoredVersion newest = versions.get(versions.size() - 1);
    Head head =
        new Head(
            new Head.Token(newest.number(), "later", 0),
            newest,
            floor,
            Head.Expiring.NONE,
            List.of(),
            versions.subList(items, versions.size()),
            List.of());
    return SEARCH.in(head, storage, ANY);
  }
}
