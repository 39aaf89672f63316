package dev.headway.engine.pacing;

import static dev.headway.engine.Journals.addOn;
import static dev.headway.engine.Journals.after;
import static dev.headway.engine.Journals.committed;
import static dev.headway.engine.Journals.trimmed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.TimingRig;
import dev.headway.engine.pacing.Pacer.Source;
import dev.headway.engine.time.Deadline;
import dev.headway.port.Head;
import dev.headway.port.RecordLockedException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The pacer's choices for one record, where a commit takes 10 ms. */
class AdaptivePacerTest extends TimingRig {
  private static final Head START = after(committed(1), 1);

  private final Pacer pacer = Pacer.factory(timing).get();

  @BeforeEach
  void lease() {
    pacer.begin(List.of(new RecordPacing()));
    pacer.answered(10 * MS);
  }

  @Test
  void aCallIsSentOnlyWithTimeForThreeSlowCommits() {
    Deadline deadline = timing.deadline();
    sleep(9000);
    assertThat(pacer.leavesTime(deadline)).isTrue();

    IntStream.range(0, 10).forEach(i -> pacer.answered(500 * MS));
    assertThat(pacer.leavesTime(deadline)).isFalse();
  }

  @Test
  void aCommitStartsOverWithAClaimOnlyWhenItIsLockedOutTwice() {
    RecordLockedException locked = new RecordLockedException("in a transaction", null);

    assertThat(Stream.of(down, down, locked, locked).map(cause -> pacer.startsOver(cause, false)))
        .containsExactly(false, false, false, true);
    assertThat(pacer.source(0)).isEqualTo(Source.CLAIM);
  }

  @Test
  void aThrottledAddStartsOverAfterAPauseForWhichItSpendsAtMostHalfItsTime() {
    assertThat(pacer.startsOver(down, true)).isTrue();
    long pause = pacer.beforeSending(true, timing.deadline()).orElseThrow().nanos();

    assertThat(pacer.beforeSending(true, new Deadline(scheduler, Duration.ofNanos(2 * pause + 2))))
        .isPresent();
    assertThat(pacer.beforeSending(true, new Deadline(scheduler, Duration.ofNanos(2 * pause))))
        .isEmpty();
  }

  @Test
  void aClaimCountsUntilTheStoreAnswersItsCommit() {
    assertThat(pacer.hasClaimed()).isFalse();
    pacer.obtained(0, Source.CLAIM, START, START.claimed());
    assertThat(pacer.hasClaimed()).isTrue();
    pacer.succeeded();
    assertThat(pacer.hasClaimed()).isFalse();
  }

  @Test
  void aRecordThatIsAddedToIsNotContended() {
    pacer.lost(0, committed(1), committed(2));
    assertThat(pacer.isContended(0)).isTrue();

    pacer.lost(0, committed(2), after(committed(2), 1));
    assertThat(pacer.isContended(0)).isFalse();
  }

  @Test
  void theLeadFollowsOnlyTheVersionsOfOthers() {
    pacer.added(addOn(START), after(START, 101));

    assertThat(pacer.addLead()).isEqualTo(400);
  }

  @Test
  void anAddsItemWaitsForOthersOnlyWhileAddsAreSeldom() {
    sleep(1000);
    long alone = pacer.added(addOn(START), after(START, 1)).writeDelay();
    sleep(10);
    long soonAfter = pacer.added(addOn(START), after(START, 1)).writeDelay();
    sleep(10);
    long amongOthers = pacer.added(addOn(START), after(START, 3)).writeDelay();

    assertThat(List.of(alone, soonAfter, amongOthers)).containsExactly(25 * MS, 3 * MS, 0L);
  }

  @Test
  void othersAddsSpoilACachedHeadForACommitButNotForAnAdd() {
    comeBackToAdd();
    pacer.added(addOn(START), after(START, 2));

    assertThat(comeBackToAdd()).isTrue();
    assertThat(pacer.trustsCache(0, true, false)).isFalse();
  }

  @Test
  void itsOwnAddsSpoilNoCachedHead() {
    comeBackToAdd();
    pacer.added(addOn(START), after(START, 1));
    sleep(11);

    assertThat(pacer.trustsCache(0, true, false)).isTrue();
  }

  static Stream<Head> headsOnWhichAnAddFails() {
    return Stream.of(after(committed(2), 1), START.fenced(), trimmed(after(START, 2), 2));
  }

  @ParameterizedTest
  @MethodSource("headsOnWhichAnAddFails")
  void afterACachedHeadHasFailedAnAddTheNextIsReadFirstOnAnyRecord(Head found) {
    comeBackToAdd();
    pacer.addLost(addOn(START), found);
    assertThat(comeBackToAdd()).isFalse();

    pacer.begin(List.of(new RecordPacing()));
    assertThat(comeBackToAdd()).isFalse();
  }

  @Test
  void aRecordWhoseCachedHeadsKeepHoldingIsTrustedWhateverOthersDo() {
    comeBackToAdd();
    pacer.addLost(addOn(START), committed(5));
    pacer.begin(List.of(new RecordPacing()));

    assertThat(
            Stream.generate(
                    () -> {
                      boolean trusted = comeBackToAdd();
                      pacer.added(addOn(START), after(START, 1));
                      return trusted;
                    })
                .limit(4))
        .containsExactly(false, false, false, true);
  }

  @Test
  void aSlowAdderThatIsShutOutClaimsUntilOnlyAddersAreLeft() {
    pacer.answered(100 * MS);
    assertThat(
            Stream.generate(
                    () -> {
                      pacer.addLost(addOn(START), committed(5));
                      return pacer.source(0);
                    })
                .limit(3))
        .containsExactly(Source.READ, Source.READ, Source.CLAIM);

    pacer.obtained(0, Source.READ, START, committed(5));
    assertThat(pacer.source(0)).isEqualTo(Source.CLAIM);
    pacer.obtained(0, Source.READ, START, after(START, 1));
    assertThat(pacer.source(0)).isEqualTo(Source.READ);
  }

  @Test
  void aFastAdderThatIsShutOutCommitsWithoutAClaim() {
    IntStream.range(0, 3).forEach(i -> pacer.addLost(addOn(START), committed(5)));

    assertThat(pacer.prefersShortcut(addOn(START))).isFalse();
    assertThat(pacer.source(0)).isEqualTo(Source.READ);
  }

  @Test
  void aCallThatHasNoTimeToWaitForAClaimerEndsTheWaitForThoseBehindIt() {
    pacer.obtained(0, Source.READ, START, START.claimed());
    assertThat(pacer.awaitTurn(1, timing.deadline())).isPresent();

    assertThat(pacer.awaitTurn(1, new Deadline(scheduler, Duration.ofMillis(1)))).isEmpty();
    assertThat(pacer.awaitTurn(1, timing.deadline())).isEmpty();
  }

  /** Begins an add more than a cycle after the last write, and returns whether it needs no read. */
  private boolean comeBackToAdd() {
    sleep(11);
    return pacer.trustsCache(0, true, true);
  }
}
