package dev.headway.engine.sizes;

import static dev.headway.engine.Journals.ONE;
import static dev.headway.engine.Journals.after;
import static dev.headway.engine.Journals.committed;
import static dev.headway.engine.Journals.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.Addition;
import dev.headway.port.Head;
import dev.headway.port.Retention;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The estimates by which journals are trimmed and the cache is bounded. */
class SizesTest {
  private static final Attributes NOTE =
      Attributes.builder(1).put("reason", "x".repeat(100)).build();
  private static final Addition.Part NOTED = part(ONE.amounts(), NOTE, Retention.ALL, "");
  private static final Addition.Part PRUNING =
      part(ONE.amounts(), Attributes.EMPTY, new Retention(5, 0), "");

  @Test
  void anAddThatRepeatsTheOneBeforeTakesAByte() {
    for (Addition.Part part : List.of(ONE, NOTED, PRUNING)) {
      assertThat(journal(part, part) - journal(part)).isEqualTo(1);
    }
  }

  @Test
  void anAddTakesRoomForWhatItChanges() {
    Attributes more = Attributes.builder(1).put("balance", 2).build();
    long repeated = journal(ONE, ONE);

    assertThat(journal(ONE, part(more, Attributes.EMPTY, Retention.ALL, "")) - repeated)
        .isEqualTo(more.bytes());
    assertThat(journal(ONE, NOTED) - repeated).isEqualTo(NOTE.bytes());
    assertThat(journal(ONE, PRUNING)).isGreaterThan(repeated);
    assertThat(journal(PRUNING)).isGreaterThan(journal(ONE));
  }

  @Test
  void aRequestIdTakesItsBytesAndTheirLengths() {
    assertThat(
            journal(part(ONE.amounts(), Attributes.EMPTY, Retention.ALL, "é".repeat(50)))
                - journal(ONE))
        .isEqualTo(100 + "print".length() + 2);
  }

  @Test
  void theVersionsOfAJournalCountTheirReferencesAndNotTheStateThatTheyShare() {
    Attributes.Builder fields = Attributes.builder(101).put("balance", 1000);
    IntStream.range(0, 100).forEach(i -> fields.put("field" + i, "x".repeat(1000)));
    Head head = committed(1).withState(fields.build());

    long aVersion = (heap(after(head, 2, 10)) - heap(head)) / 20;

    assertThat(aVersion).isBetween(100L * Long.BYTES, 200L * Long.BYTES);
  }

  @Test
  void aJournalCountsItsNotesAtTwoBytesACharacter() {
    Head head = committed(1);

    assertThat(heap(head.after(List.of(entry("a", List.of(NOTED))), 0)) - heap(after(head, 1)))
        .isEqualTo(2 * NOTE.bytes());
  }

  @Test
  void aCarriedVersionBelowTheJournalCountsWhole() {
    Head head = committed(1);
    StoredVersion base = head.newest();

    assertThat(heap(after(head.carrying(List.of(base)), 2)) - heap(after(head, 2)))
        .isEqualTo(Sizes.heap(base));
  }

  private static long heap(Head head) {
    return Sizes.heap(head.newest().key(), head);
  }

  private static long journal(Addition.Part... parts) {
    return Sizes.journal(entry("any", List.of(parts)));
  }

  private static Addition.Part part(
      Attributes amounts, Attributes note, Retention retention, String requestId) {
    return new Addition.Part(
        amounts, note, retention, requestId, requestId.isEmpty() ? "" : "print");
  }
}
