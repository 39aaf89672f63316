package dev.headway.engine.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Randomness;
import dev.headway.port.Head;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules for waiting, on made-up times and with the jitter in the middle of its range. */
class PacingTest {
  private static final long MS = 1_000_000;

  private final Randomness middle = new Randomness(() -> Long.MIN_VALUE);
  private final TurnTaking turns = new TurnTaking();

  @Test
  void aCycleFallsAtOnceAndRisesSlowly() {
    assertThat(
            LongStream.of(80, 800, 50, 40, 10)
                .map(
                    millis -> {
                      turns.timed(millis * MS);
                      return turns.cycle() / MS;
                    }))
        .containsExactly(80L, 90L, 85L, 40L, 10L);
  }

  @Test
  void aSecondLossLeadsToAClaimAfterAPauseThatDoubles() {
    turns.timed(10 * MS);
    assertThat(turns.contending()).isFalse();
    assertThat(lose(0, 0)).isZero();
    assertThat(turns.mustClaim()).isFalse();

    assertThat(Stream.generate(() -> lose(0, 0)).limit(7))
        .containsExactly(10L, 20L, 40L, 80L, 160L, 160L, 160L);
    assertThat(turns.mustClaim() && turns.contending()).isTrue();
    turns.claimed(atTurn(1));
    assertThat(turns.mustClaim()).isFalse();
  }

  @Test
  void theWaitAfterATurnGrowsWithTheTurnAndWithTheRivals() {
    turns.timed(10 * MS);
    win(9);
    assertThat(lose(0, 1)).isEqualTo(40);
    turns.claimed(atTurn(18));
    win(9);
    assertThat(lose(18, 19)).isEqualTo(1114);
    turns.claimed(atTurn(36));
    win(1);
    assertThat(lose(36, 37)).isEqualTo(810);
    turns.claimed(atTurn(38));
    win(5);
    turns.idled();
    assertThat(lose(38, 39)).isEqualTo(394);
  }

  @Test
  void aSecondLossLeadsStraightToItsClaimHoweverShortACycleIs() {
    turns.timed(1000);
    TurnWait wait = new TurnWait(turns, middle, 0, 2 * turns.pauseUnit());

    assertThat(wait.isOver(wait.next(0, 1).nanos())).isTrue();
  }

  @Test
  void aWaitEndsWhenTheRivalsWriteTooLittleToBeUsingTurns() {
    turns.timed(10 * MS);
    BiPredicate<Integer, Integer> idle =
        (versions, millis) -> {
          TurnWait wait = new TurnWait(turns, middle, 0, 1000 * MS);
          Head later =
              new Head(
                  new Head.Token(1 + versions, "d", 0),
                  null,
                  1,
                  Head.Expiring.NONE,
                  List.of(),
                  List.of(),
                  List.of());
          wait.read(turns, atTurn(0), later);
          return wait.isIdle(millis * MS);
        };

    assertThat(List.of(idle.test(5, 100), idle.test(6, 100), idle.test(1, 60)))
        .containsExactly(true, false, false);
  }

  @Test
  void aLongRunLeavesAnOpeningOnlyWhileARivalIsRemembered() {
    turns.timed(10 * MS);
    assertThat(win(64)).isZero();
    lose(0, 0);
    assertThat(List.of(win(63), win(1))).containsExactly(0L, 30 * MS);

    assertThat(turns.won(11_000 * MS)).isZero();
    assertThat(turns.contending()).isTrue();
    turns.won(11_001 * MS);
    assertThat(turns.contending()).isFalse();
  }

  @Test
  void aLoneWriterNeverWaitsForOthersAndWaitingInVainIsGivenUp() {
    BatchDelay delay = new BatchDelay();
    assertThat(List.of(delay.after(1, 1, 10 * MS), delay.after(8, 8, MS / 2 - 1)))
        .containsOnly(Pause.NONE);
    assertThat(delay.after(2, 2, MS / 2)).isEqualTo(new Pause.Callers(2, MS / 4));
    delay.resume(1);

    StringBuilder waits = new StringBuilder();
    for (int commit = 0; commit < 20; commit++) {
      waits.append(delay.after(8, 8, 10 * MS).equals(Pause.NONE) ? '.' : 'w');
      delay.resume(commit < 7 ? 3 : 4);
    }

    assertThat(waits).hasToString("ww.w...wwwwwwwwwwwww");
  }

  @Test
  void backOffDoublesUpToASecondAndItsTimeoutUpToHalfAMinute() {
    Backoff backoff = new Backoff(middle);

    assertThat(
            Stream.generate(
                    () -> backoff.attemptTimeout().toSeconds() + "/" + backoff.failed() / MS)
                .limit(9))
        .containsExactly(
            "2/5", "4/10", "8/20", "16/40", "32/80", "32/160", "32/320", "32/625", "32/625");
    backoff.succeeded();
    assertThat(backoff.failed()).isEqualTo(5 * MS);
  }

  @Test
  void aCachedHeadIsTrustedByItsOwnRecordOrElseByTheInstances() {
    CacheHitRate instance = new CacheHitRate(32, 2);
    CacheHitRate record = new CacheHitRate(3, 2);
    assertThat(record.trusts(instance)).isTrue();
    instance.note(false);

    assertThat(
            Stream.of(true, true, true, false, true, true)
                .map(
                    current -> {
                      record.note(current);
                      return record.trusts(instance);
                    }))
        .containsExactly(false, false, true, false, false, true);

    CacheHitRate missed = new CacheHitRate(3, 2);
    missed.note(false);
    assertThat(missed.trusts(record)).isFalse();
  }

  private long win(int times) {
    return LongStream.range(0, times).map(time -> turns.won(0)).sum();
  }

  private long lose(long turnBefore, long turnAfter) {
    return Math.round(
        turns.lost(atTurn(turnBefore), atTurn(turnAfter), 1000 * MS, middle) / (double) MS);
  }

  private static Head atTurn(long turn) {
    return new Head(
        new Head.Token(1, "c", turn), null, 1, Head.Expiring.NONE, List.of(), List.of(), List.of());
  }

  @Test
  void aProcessThatGotNothingOutOfItsTurnComesBackWithMoreJitter() {
    Randomness lowest = new Randomness(() -> 0);
    turns.timed(10 * MS);
    assertThat(turns.lost(atTurn(0), atTurn(1), 0, lowest)).isEqualTo(3 * MS);
    win(1);
    assertThat(turns.lost(atTurn(1), atTurn(2), 0, lowest)).isEqualTo(27 * MS);
  }
}
