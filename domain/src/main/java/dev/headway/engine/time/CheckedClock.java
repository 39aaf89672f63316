package dev.headway.engine.time;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * An instance's clock, for as long as it is near the store's; otherwise the store's. A time from a
 * clock that is far off would spoil a record's order, or expire its history at once.
 *
 * @param own the instance's
 * @param store the store's
 */
public record CheckedClock(InstantSource own, InstantSource store) implements InstantSource {
  private static final Duration TOLERANCE = Duration.ofMinutes(1);

  @Override
  public Instant instant() {
    Instant ours = own.instant();
    Instant theirs = store.instant();
    return Duration.between(ours, theirs).abs().compareTo(TOLERANCE) > 0 ? theirs : ours;
  }
}
