package dev.headway.perf.contention;

import dev.headway.perf.wallets.Contender;

/**
 * What one contender did. Counts cover the warm-up too, as the audit does; rates cover the measured
 * time, which ends when the last history item is written.
 *
 * @param contender its name
 * @param acknowledged deposits that returned
 * @param unknown deposits that may or may not have been applied
 * @param failed deposits that ended in any other error
 * @param updatesPerSecond acknowledged deposits
 * @param p50Millis the median time of a deposit
 * @param p99Millis its 99th percentile
 * @param maxMillis the longest
 * @param requestsPerUpdate HTTP requests of any kind
 * @param writeUnitsPerUpdate as DynamoDB bills them, for indexes too
 * @param cpuMillisPerUpdate of the whole JVM, with its compilers, its collector and the meter
 * @param failedConditionsPerUpdate cancelled transactions included
 * @param smallestShare the least that an instance got done, where 1 is an equal share
 * @param appliedTwice how far balances exceed the acknowledged and unknown deposits
 * @param lost how far they fall short of the acknowledged ones
 * @param historyHoles version items that are missing or wrong
 */
public record Result(
    String contender,
    long acknowledged,
    long unknown,
    long failed,
    double updatesPerSecond,
    double p50Millis,
    double p99Millis,
    double maxMillis,
    double requestsPerUpdate,
    double writeUnitsPerUpdate,
    double cpuMillisPerUpdate,
    double failedConditionsPerUpdate,
    double smallestShare,
    long appliedTwice,
    long lost,
    long historyHoles) {

  /**
   * Returns false if the audit found a fault of Headway's. A rival's is a finding, not a failure.
   */
  public boolean clearsHeadway() {
    return !contender.startsWith(Contender.HEADWAY.toString())
        || appliedTwice + lost + historyHoles == 0;
  }
}
