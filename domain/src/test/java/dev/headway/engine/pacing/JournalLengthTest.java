package dev.headway.engine.pacing;

import static dev.headway.engine.Journals.ONE;
import static dev.headway.engine.Journals.after;
import static dev.headway.engine.Journals.committed;
import static dev.headway.engine.Journals.entry;
import static dev.headway.engine.Journals.trimmed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.sizes.Sizes;
import dev.headway.port.Head;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a journal is trimmed, and how far. */
class JournalLengthTest {
  private static final long ENTRY_BYTES = Sizes.journal(entry("any", List.of(ONE)));

  /** A head just before a trim, and the entries that the trim leaves. */
  private record Trimming(Head head, int kept) {}

  @ParameterizedTest
  @CsvSource({"0,1,10", "6,1,10", "7,1,20", "13,1,20", "14,1,40", "0,2,20", "0,4,40", "10,4,80"})
  void trimsAreAboutTenEntriesAndAtLeastACycleAndAHalfApart(
      double inACycle, int addsEach, long versions) {
    List<Trimming> trims = trims(committed(addsEach), inACycle, addsEach);

    assertThat(trims).hasSizeGreaterThan(2);
    for (int i = 1; i < trims.size(); i++) {
      assertThat(trims.get(i).head.latest() - trims.get(i - 1).head.latest()).isEqualTo(versions);
    }
  }

  @Test
  void onlyTheWriterWhoseVersionsPassAMultipleOfTheStepTrims() {
    assertThat(trims(committed(1), 2, 4))
        .isNotEmpty()
        .allSatisfy(trim -> assertThat(trim.head.latest() % 40).isEqualTo(1));
  }

  @ParameterizedTest
  @CsvSource({"1.5,1,3", "5,1,6", "0,2,1", "0.5,4,2"})
  void frequentOrBatchedAddsKeepOnlyTheLastEntryAndThoseOfOneCycle(
      double inACycle, int addsEach, int kept) {
    assertThat(trims(committed(1), inACycle, addsEach)).map(Trimming::kept).containsOnly(kept);
  }

  @ParameterizedTest
  @CsvSource({"0,0", "0,150", "0,600", "0,1500", "0,5000", "1,0", "1,330", "1,600"})
  void seldomAddsKeepWhatFitsTheWriteUnitsThatTheHeadNeedsAnyway(int inACycle, int padding) {
    Attributes state = committed(1).state().with("padding", new Value.Text("x".repeat(padding)));
    // A trim takes two cycles to land, in which more entries come.
    long least = Sizes.head(state) + (10 + 2L * inACycle) * ENTRY_BYTES;
    long paidFor = Sizes.WRITE_UNIT_BYTES * Sizes.writeUnits(least + (1 + inACycle) * ENTRY_BYTES);

    assertThat(trims(committed(1).withState(state), inACycle, 1))
        .isNotEmpty()
        .allSatisfy(
            trim ->
                assertThat(paidFor - least - trim.kept * ENTRY_BYTES)
                    .as("spare bytes")
                    .isBetween(ENTRY_BYTES, 2 * ENTRY_BYTES));
  }

  @Test
  void aTrimOfLessThanHalfAStepIsNotWorthItsWrite() {
    assertThat(JournalLength.toTrim(after(committed(13), 7), 2)).isZero();
    assertThat(JournalLength.toTrim(after(committed(12), 8), 2)).isEqualTo(5);
  }

  @Test
  void aTrimOverlapsTheLastOnlyIfItIsWellOverAStep() {
    assertThat(Stream.of(0, 10, 13, 14, 20).filter(JournalLength::overlapsLastTrim))
        .containsExactly(14, 20);
  }

  /** Returns the trims of 150 entries, once 50 earlier ones have filled the journal. */
  private static List<Trimming> trims(Head start, double inACycle, int addsEach) {
    List<Trimming> trims = new ArrayList<>();
    Head head = start;
    for (int i = 0; i < 200; i++) {
      head = after(head, 1, addsEach);
      int count = JournalLength.toTrim(head, inACycle);
      if (count > 0 && i >= 50) {
        trims.add(new Trimming(head, head.journal().entries().size() - count));
      }
      head = count > 0 ? trimmed(head, count) : head;
    }
    return trims;
  }
}
