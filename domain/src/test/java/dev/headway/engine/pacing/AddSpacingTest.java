package dev.headway.engine.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.engine.time.Randomness;
import org.junit.jupiter.api.Test;

/** The time between one process's adds to a record that is throttled. */
class AddSpacingTest {
  private static final long CYCLE = 1_000_000;

  private final AddSpacing spacing = new AddSpacing();

  @Test
  void thePauseAfterAThrottledAddHasJitterOfHalfEitherWay() {
    spacing.throttled(0, CYCLE, new Randomness(() -> 0));

    assertThat(spacing.untilNext(0)).isEqualTo(Math.round(1.35 * CYCLE / 2));
  }

  @Test
  void thePauseAfterAnAddThatLandedLeavesOutTheTimeThatTheNextTakes() {
    Randomness lowest = new Randomness(() -> 0);
    spacing.throttled(0, CYCLE, lowest);
    spacing.added(0, CYCLE, lowest);

    assertThat(spacing.untilNext(0)).isEqualTo(Math.round((1.35 * 0.98 - 1) * CYCLE / 2));
  }
}
