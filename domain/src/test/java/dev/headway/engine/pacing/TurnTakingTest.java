package dev.headway.engine.pacing;

import static dev.headway.engine.Journals.committed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.time.Randomness;
import dev.headway.port.Head;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a process that gets no commit through claims the record. */
class TurnTakingTest {
  private static final long MS = 1_000_000;
  private static final Head BASE = committed(1);

  private final TurnTaking turns = new TurnTaking();

  @Test
  void theSecondRejectionInARowByARivalsTransactionLeadsToAClaim() {
    turns.lockedOut(0);
    turns.won(0);
    turns.lockedOut(0);
    assertThat(turns.mustClaim()).isFalse();
    assertThat(turns.contending()).isTrue();

    turns.lockedOut(0);
    assertThat(turns.mustClaim()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"79,1,false", "80,1,true", "80,0,false", "39,2,false", "40,2,true"})
  void aProcessWhoseClaimsWereWastedForEightyMillisecondsClaimsAgainAtOnce(
      long attempt, int claims, boolean atOnce) {
    turns.timed(attempt * MS);
    IntStream.range(0, claims).forEach(i -> turns.claimed(BASE));

    assertThat(loseToAClaim() == 0).isEqualTo(atOnce);
    assertThat(turns.mustClaim()).isTrue();
  }

  @Test
  void oneWastedClaimMayBeChanceAndTwoShowThatTheProcessIsTooSlow() {
    turns.timed(500 * MS);
    turns.claimed(BASE);
    loseToAClaim();
    assertThat(turns.isTooSlowForItsTurns()).isFalse();

    turns.claimed(BASE);
    loseToAClaim();
    assertThat(turns.isTooSlowForItsTurns()).isTrue();
  }

  private long loseToAClaim() {
    return turns.lost(BASE, BASE.claimed(), 0, new Randomness(() -> 0));
  }
}
