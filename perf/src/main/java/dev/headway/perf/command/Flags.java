package dev.headway.perf.command;

import java.time.Duration;
import java.util.Locale;

/** Checks what the command line's parser cannot. */
public final class Flags {
  /** A flag's value is out of range, or does not go with another flag. */
  public static final class BadFlagException extends RuntimeException {
    /** Creates the error. */
    public BadFlagException(String message) {
      super(message);
    }
  }

  private Flags() {}

  /** Throws {@link BadFlagException} with {@code rule} unless the flags are {@code sound}. */
  public static void check(boolean sound, String rule) {
    if (!sound) {
      throw new BadFlagException(rule);
    }
  }

  /** Returns the value of a flag that gives a time of at most an hour. */
  public static Duration seconds(String flag, double seconds) {
    check(seconds >= 0 && seconds <= 3600, flag + " must be from 0 to 3600");
    return Duration.ofNanos((long) (seconds * 1e9));
  }

  /** Returns how a constant is written in flags and reports. */
  public static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Refuses a {@code --repeats} that is out of range. */
  public static void checkRepeats(int repeats) {
    check(repeats > 0 && repeats <= 100, "--repeats must be from 1 to 100");
  }
}
