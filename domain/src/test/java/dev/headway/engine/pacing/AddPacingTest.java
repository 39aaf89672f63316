package dev.headway.engine.pacing;

import static dev.headway.engine.Journals.addOn;
import static dev.headway.engine.Journals.after;
import static dev.headway.engine.Journals.committed;
import static dev.headway.engine.Journals.trimmed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.port.Head;
import dev.headway.state.Attributes;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a process concludes from the heads that its adds meet. */
class AddPacingTest {
  /** About 8 ms. A power of two keeps the rates exact. */
  private static final long CYCLE = 1 << 23;

  private static final long SECOND = 1_000_000_000;
  private static final Head START = after(committed(100), 1);

  private final AddPacing adds = new AddPacing();

  @Test
  void theRateOfOthersEntriesStartsAtTheFirstMeasureAndThenMovesAQuarterOfTheWay() {
    adds.saw(START, after(START, 5), 1, CYCLE, 0);
    assertThat(adds.entriesIn(CYCLE)).isEqualTo(4);

    adds.saw(START, after(START, 8), 0, CYCLE, 0);
    assertThat(adds.entriesIn(CYCLE)).isEqualTo(5);
  }

  @Test
  void entriesThatWereTrimmedMeanwhileCountTowardsTheRate() {
    adds.saw(START, trimmed(after(START, 20, 3), 16), 0, CYCLE, 0);

    assertThat(adds.entriesIn(CYCLE)).isEqualTo(20);
  }

  @Test
  void aHeadIsTakenToBeTrimmedOnceTenEntriesHaveComeBeyondThoseOfTheLastCycle() {
    adds.saw(START, after(START, 2), 0, CYCLE, 0);

    assertThat(adds.wouldBeTrimmed(6 * CYCLE - 1, CYCLE)).isFalse();
    assertThat(adds.wouldBeTrimmed(6 * CYCLE, CYCLE)).isTrue();
  }

  @Test
  void addsOutrunACommitOnlyIfTheyAreFrequentAndWereSeenInTheLastEightCycles() {
    adds.saw(START, after(START, 1), 0, CYCLE, 0);

    assertThat(adds.wouldOutrunACommit(8 * CYCLE - 1, CYCLE)).isTrue();
    assertThat(adds.wouldOutrunACommit(8 * CYCLE, CYCLE)).isFalse();
    assertThat(adds.wouldOutrunACommit(0, CYCLE / 2)).isFalse();
  }

  @Test
  void aJournalIsRememberedForTenSeconds() {
    adds.saw(Head.NONE, committed(1), 0, CYCLE, 20 * SECOND);
    assertThat(adds.sawAdds(20 * SECOND)).isFalse();

    adds.saw(Head.NONE, START, 0, CYCLE, 20 * SECOND);
    assertThat(adds.sawAdds(30 * SECOND - 1)).isTrue();
    assertThat(adds.sawAdds(30 * SECOND)).isFalse();
  }

  @Test
  void theTimeSinceTheLastAddIsEndlessBeforeTheFirst() {
    assertThat(adds.sinceLastAdd(SECOND)).isEqualTo(Long.MAX_VALUE);
    adds.added(0, SECOND);
    assertThat(adds.sinceLastAdd(3 * SECOND)).isEqualTo(2 * SECOND);
  }

  @Test
  void theLeadIsFourTimesWhatAnAddLandedBehindAndFallsByAnEighthWithinItsLimits() {
    assertThat(
            LongStream.of(0, 100, 0, 1000)
                .map(
                    behind -> {
                      adds.added(behind, 0);
                      return adds.lead();
                    }))
        .containsExactly(64L, 400L, 350L, 2048L);
  }

  @Test
  void theLeadAtLeastDoublesWhenAnAddFailsAtItsLimitAndOnlyThen() {
    assertThat(
            LongStream.of(64, 65, 65, 300, 5000)
                .map(
                    ahead -> {
                      adds.lost(addOn(START), committed(START.latest() + ahead));
                      return adds.lead();
                    }))
        .containsExactly(64L, 130L, 260L, 600L, 2048L);
  }

  @Test
  void lossesToAClaimerShutNoWriterOut() {
    loseThreeTimesTo(START.claimed());

    assertThat(adds.isShutOut()).isFalse();
  }

  @Test
  void aWriterThatCommitsShutOutAddsAgainOnceItSeesNeitherACommitNorAClaim() {
    loseThreeTimesTo(committed(200));

    adds.saw(START, committed(200), 0, CYCLE, 0);
    adds.saw(START, START.claimed(), 0, CYCLE, 0);
    assertThat(adds.prefersShortcut(addOn(START), 0)).isFalse();
    adds.saw(START, after(START, 2), 0, CYCLE, 0);
    assertThat(adds.prefersShortcut(addOn(START), 0)).isTrue();
  }

  @Test
  void aWriterThatIsTooSlowForOthersTrimsStaysShutOutUntilItWins() {
    loseThreeTimesTo(trimmed(after(START, 20), 15));

    adds.saw(START, after(START, 2), 0, CYCLE, 0);
    assertThat(adds.isShutOut()).isTrue();
    adds.won();
    assertThat(adds.isShutOut()).isFalse();
  }

  @Test
  void aWritersFirstAddTakesTheShortcutEvenIfThatCostsAWriteUnit() {
    Head nearlyFull =
        committed(1).withState(Attributes.builder(1).put("padding", "x".repeat(800)).build());

    assertThat(adds.prefersShortcut(addOn(nearlyFull), 0)).isTrue();
    adds.won();
    assertThat(adds.prefersShortcut(addOn(nearlyFull), 0)).isFalse();
  }

  private void loseThreeTimesTo(Head found) {
    for (int i = 0; i < 3; i++) {
      adds.lost(addOn(START), found);
    }
  }
}
