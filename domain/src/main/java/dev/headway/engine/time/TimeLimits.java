package dev.headway.engine.time;

import dev.headway.errors.InvalidInputException;
import java.time.Duration;
import java.time.Instant;

/** Checks the times and ages that users give. */
public final class TimeLimits {
  /** A stored time that lies further ahead than this came from a wrong clock. */
  public static final Duration MAX_SKEW = Duration.ofMinutes(5);

  private static final long MAX_AGE_DAYS = 365_000;

  private TimeLimits() {}

  /** Throws {@link InvalidInputException} unless DynamoDB's TTL can stand for that age. */
  public static void checkAge(Object subject, Duration age) {
    if (age.toSeconds() < 1 || age.toDays() > MAX_AGE_DAYS) {
      throw new InvalidInputException(
          subject + ": an age is from a second to 1,000 years, not " + age, null);
    }
  }

  /** Returns whether a time is further ahead of {@code now} than the skew. */
  public static boolean isTooFarAhead(Instant time, Instant now, Duration maxSkew) {
    return Duration.between(now, time).compareTo(maxSkew) > 0;
  }

  /**
   * Throws {@link InvalidInputException} if a time {@linkplain #isTooFarAhead is too far ahead}.
   */
  public static void checkSkew(Object subject, Instant time, Instant now, Duration maxSkew) {
    if (isTooFarAhead(time, now, maxSkew)) {
      throw new InvalidInputException(
          "%s: the time %s is more than %s ahead of the clock (%s); check the sender's clock and zone"
              .formatted(subject, time, maxSkew, now),
          null);
    }
  }
}
