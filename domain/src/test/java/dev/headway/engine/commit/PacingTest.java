package dev.headway.engine.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Chance;
import dev.headway.port.Head;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules for waiting, on made-up times and with the jitter in the middle of its range. */
class PacingTest {
  private static final long MS = 1_000_000;

  private final Chance middle = new Chance(() -> Long.MIN_VALUE);
  private final Rivalry rivalry = new Rivalry();

  @Test
  void aCycleFallsAtOnceAndRisesSlowly() {
    assertThat(
            LongStream.of(80, 800, 50, 40, 10)
                .map(
                    millis -> {
                      rivalry.timed(millis * MS);
                      return rivalry.cycle() / MS;
                    }))
        .containsExactly(80L, 90L, 85L, 40L, 10L);
  }

  @Test
  void aSecondLossLeadsToAClaimAfterAPauseThatDoubles() {
    rivalry.timed(10 * MS);
    assertThat(rivalry.contending()).isFalse();
    assertThat(lose(0, 0)).isZero();
    assertThat(rivalry.mustClaim()).isFalse();

    assertThat(Stream.generate(() -> lose(0, 0)).limit(7))
        .containsExactly(10L, 20L, 40L, 80L, 160L, 160L, 160L);
    assertThat(rivalry.mustClaim() && rivalry.contending()).isTrue();
    rivalry.claimed(atTurn(1));
    assertThat(rivalry.mustClaim()).isFalse();
  }

  @Test
  void theWaitAfterATurnGrowsWithTheTurnAndWithTheRootOfTheRivals() {
    rivalry.timed(10 * MS);
    win(9);
    assertThat(lose(0, 1)).isEqualTo(40);
    rivalry.claimed(atTurn(18));
    win(9);
    assertThat(lose(18, 19)).isEqualTo(640);
    rivalry.claimed(atTurn(36));
    win(1);
    assertThat(lose(36, 37)).isEqualTo(210);
    rivalry.claimed(atTurn(38));
    win(5);
    rivalry.idled();
    assertThat(lose(38, 39)).isEqualTo(42);
  }

  @Test
  void aLongRunLeavesAnOpeningOnlyWhileARivalIsRemembered() {
    rivalry.timed(10 * MS);
    assertThat(win(64)).isZero();
    lose(0, 0);
    assertThat(List.of(win(63), win(1))).containsExactly(0L, 30 * MS);

    assertThat(rivalry.won(11_000 * MS)).isZero();
    assertThat(rivalry.contending()).isTrue();
    rivalry.won(11_001 * MS);
    assertThat(rivalry.contending()).isFalse();
  }

  @Test
  void aLoneWriterNeverWaitsForOthersAndWaitingInVainIsGivenUp() {
    Gathering gathering = new Gathering();
    assertThat(List.of(gathering.after(1, 1, 10 * MS), gathering.after(8, 8, MS / 2 - 1)))
        .containsOnly(Pause.NONE);
    assertThat(gathering.after(2, 2, MS / 2)).isEqualTo(new Pause.Callers(2, MS / 4));
    gathering.resume(1);

    StringBuilder waits = new StringBuilder();
    for (int commit = 0; commit < 20; commit++) {
      waits.append(gathering.after(8, 8, 10 * MS).equals(Pause.NONE) ? '.' : 'w');
      gathering.resume(commit < 7 ? 3 : 4);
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
    CacheOdds instance = new CacheOdds(32);
    CacheOdds record = new CacheOdds(2);
    assertThat(record.trusts(instance)).isTrue();
    instance.note(false);

    assertThat(
            Stream.of(true, false, false, true, true, true)
                .map(
                    current -> {
                      record.note(current);
                      return record.trusts(instance);
                    }))
        .containsExactly(true, false, false, false, false, true);
  }

  private long win(int times) {
    return LongStream.range(0, times).map(time -> rivalry.won(0)).sum();
  }

  private long lose(long turnBefore, long turnAfter) {
    return Math.round(
        rivalry.lost(atTurn(turnBefore), atTurn(turnAfter), 1000 * MS, middle) / (double) MS);
  }

  private static Head atTurn(long turn) {
    return new Head(
        new Head.Token(1, "c", turn), null, 1, Head.Expiring.NONE, List.of(), List.of(), List.of());
  }

  @Test
  void aProcessThatGotNothingOutOfItsTurnComesBackWithMoreJitter() {
    Chance lowest = new Chance(() -> 0);
    rivalry.timed(10 * MS);
    assertThat(rivalry.lost(atTurn(0), atTurn(1), 0, lowest)).isEqualTo(3 * MS);
    win(1);
    assertThat(rivalry.lost(atTurn(1), atTurn(2), 0, lowest)).isEqualTo(18 * MS);
  }
}
