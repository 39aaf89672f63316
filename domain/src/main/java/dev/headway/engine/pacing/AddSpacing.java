package dev.headway.engine.pacing;

import dev.headway.engine.time.Randomness;
import java.time.Duration;

/**
 * The time between one process's adds to a record that the store throttles. Backing off only after
 * a rejection would leave most requests throttled, history items and trims among them, and the
 * journal would grow. All times are in nanoseconds.
 */
final class AddSpacing {
  /**
   * Each throttled add multiplies the time by the first, and each that lands by the second. About
   * one in fifteen is then throttled.
   */
  private static final double SLOWER = 1.35;

  private static final double FASTER = 0.98;

  /** After this many adds in a row the limit has probably gone, and the time falls faster. */
  private static final int ADDS_TO_RECOVER = 60;

  private static final double RECOVERY = 0.9;
  private static final long LONGEST = Duration.ofSeconds(1).toNanos();

  private long spacing;
  private int sinceThrottled;
  private long nextAddAt;

  /** Returns whether adds have been throttled lately. */
  boolean isActive() {
    return spacing > 0;
  }

  /** Returns how long the next add must wait. */
  long untilNext(long now) {
    return spacing == 0 ? 0 : Math.max(0, nextAddAt - now);
  }

  void added(long now, long cycle, Randomness random) {
    spacing =
        spacing < cycle
            ? 0
            : (long) (spacing * (++sinceThrottled > ADDS_TO_RECOVER ? RECOVERY : FASTER));
    nextAddAt = spacing == 0 ? now : now + (long) ((spacing - cycle) * random.between(0.5, 1.5));
  }

  void throttled(long now, long cycle, Randomness random) {
    spacing = Math.min(LONGEST, (long) (Math.max(cycle, spacing) * SLOWER));
    sinceThrottled = 0;
    nextAddAt = now + (long) (spacing * random.between(0.5, 1.5));
  }
}
