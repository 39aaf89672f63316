package dev.headway.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.contract.PortCall.HeadsCall;
import dev.headway.contract.PortCall.TrimCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.engine.Journals;
import dev.headway.errors.StoreRejectedException;
import dev.headway.events.Event;
import dev.headway.port.Addition;
import dev.headway.port.Commit;
import dev.headway.port.Head;
import dev.headway.port.Retention;
import dev.headway.port.Trim;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The background trim of a journal. */
class JournalTrimmerTest extends HistoryRig {
  private final JournalTrimmer trimmer = new JournalTrimmer(storage, history, timing);

  @ParameterizedTest
  @CsvSource({"false,250", "true,125"})
  void oneTrimRemovesAtMostWhatAnUpdateExpressionHolds(boolean requestIds, int trimmed) {
    setJournal(300, requestIds);

    trim(299, false);

    assertThat(head().journal().entries()).hasSize(300 - trimmed);
  }

  @Test
  void aThrottledTrimIsTriedFourTimesAndTheNextStartsAfresh() {
    setJournal(10, false);
    always(TrimCall.class, throwing(down));

    trim(5, false);
    assertThat(calls(TrimCall.class)).hasSize(4);
    assertThat(heard(Event.Retried.class)).hasSize(4);

    assertTheNextTrimLands();
  }

  @Test
  void aRefusedTrimIsReportedAndNotTriedAgain() {
    setJournal(10, false);
    always(TrimCall.class, throwing(new StoreRejectedException("denied", null)));

    trim(5, false);

    assertThat(calls(TrimCall.class)).hasSize(1);
    assertThat(heard(Event.Retried.class)).hasSize(1);
  }

  @Test
  void aTrimWhoseItemsAreRefusedStandsInTheWayOfNoLaterOne() {
    setJournal(10, false);
    always(WriteCall.class, throwing(new StoreRejectedException("denied", null)));

    trimmer.start(KEY, head(), 5, false, entries -> List.of(write(entries)));
    sleep(5000);

    assertTheNextTrimLands();
  }

  @ParameterizedTest
  @CsvSource({"0,1,5", "2,1,5", "5,0,5", "7,0,3"})
  void aTrimThatLooksFirstSendsOnlyWhatAnotherHasLeft(int overtaking, int requests, int left) {
    setJournal(10, false);
    if (overtaking > 0) {
      before(
          HeadsCall.class,
          () -> store.journals().orElseThrow().trim(new Trim(KEY, head(), overtaking), ANY));
    }

    trim(5, true);

    assertThat(calls(TrimCall.class)).hasSize(requests);
    assertThat(head().journal().entries()).hasSize(left);
  }

  private void assertTheNextTrimLands() {
    heal();
    trim(5, false);
    assertThat(head().journal().entries()).hasSize(5);
  }

  private void trim(int entries, boolean looksFirst) {
    trimmer.start(KEY, head(), entries, looksFirst, dropped -> List.of());
    trimmer.flush(timing.deadline());
  }

  private void setJournal(int entries, boolean requestIds) {
    Head head =
        Journals.committed(1)
            .after(
                IntStream.range(0, entries)
                    .mapToObj(
                        i ->
                            Journals.entry(
                                "add " + i,
                                List.of(
                                    new Addition.Part(
                                        Journals.ONE.amounts(),
                                        Attributes.EMPTY,
                                        Retention.ALL,
                                        requestIds ? "r" + i : "",
                                        ""))))
                    .toList(),
                0);
    store.commit(List.of(new Commit(KEY, Head.NONE, head, List.of())), ANY);
  }
}
