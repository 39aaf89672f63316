package dev.headway.perf.contention;

import dev.headway.perf.command.Flags;
import java.time.Duration;

/**
 * The shape of a run.
 *
 * @param instances processes, in effect
 * @param writers threads in each, which deposit in a loop
 * @param keys wallets
 * @param skew the exponent of Zipf's law by which they are picked
 * @param warmup not measured, but audited
 * @param measured how long writers start deposits
 */
public record Load(
    int instances, int writers, int keys, double skew, Duration warmup, Duration measured) {
  private static final int MAX_THREADS = 5000;

  /** Returns the load that flags describe, or names the one that is out of range. */
  public static Load checked(
      int instances, int writers, int keys, double skew, double warmupSeconds, double seconds) {
    Flags.check(
        instances > 0 && writers > 0 && keys > 0,
        "--instances, --writers and --keys must be at least 1");
    Flags.check(
        (long) instances * writers <= MAX_THREADS,
        "--instances times --writers must be at most " + MAX_THREADS);
    Flags.check(keys <= 10_000_000, "--keys must be at most 10000000");
    Flags.check(skew >= 0 && skew <= 10, "--skew must be from 0 to 10");
    Flags.check(seconds > 0, "--seconds must be above 0");
    return new Load(
        instances,
        writers,
        keys,
        skew,
        Flags.seconds("--warmup-seconds", warmupSeconds),
        Flags.seconds("--seconds", seconds));
  }

  /** Returns the same load on no more wallets than that. */
  Load onAtMost(int wallets) {
    return new Load(instances, writers, Math.min(keys, wallets), skew, warmup, measured);
  }
}
