package dev.headway.proof.simulation;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** The state of one instance's network, and the choice of its next fault. */
final class Weather {
  private static final int LONGEST_SPELL_MILLIS = 700;

  private final Stage stage;
  private final RandomGenerator random;
  private final Tally tally;
  private double rate;
  private long downUntil;
  private long frozenUntil;
  private volatile boolean dead;

  Weather(Stage stage, long seed, double rate, Tally tally) {
    this.stage = stage;
    this.random = new SplittableRandom(seed);
    this.rate = rate;
    this.tally = tally;
    this.downUntil = stage.nanoTime();
    this.frozenUntil = downUntil;
  }

  /** Returns what happens to the next request; null if nothing does. */
  synchronized Fault next() {
    long now = stage.nanoTime();
    if (dead || now - downUntil < 0) {
      return Fault.OUTAGE;
    }
    Fault fault = Fault.pick(random, rate);
    long end = now + Duration.ofMillis(random.nextInt(LONGEST_SPELL_MILLIS)).toNanos();
    if (fault == Fault.FREEZE) {
      frozenUntil = end;
    } else if (fault == Fault.OUTAGE) {
      downUntil = end;
    } else if (fault == Fault.DEATH) {
      dead = true;
    } else {
      return fault;
    }
    tally.fault(fault);
    // The request that starts a spell still arrives, which is what leaves outcomes unknown.
    return fault == Fault.FREEZE ? null : Fault.LOST_REPLY;
  }

  /**
   * Returns whether to spoil a page. Few requests are queries, so their faults come five times as
   * often.
   */
  synchronized boolean strikesPage() {
    return random.nextDouble() < 5 * rate;
  }

  /** Holds a request, or its reply, while the instance is frozen. */
  void thaw() {
    long left;
    synchronized (this) {
      left = frozenUntil - stage.nanoTime();
    }
    if (left > 0) {
      stage.sleep(Duration.ofNanos(left));
    }
  }

  synchronized int below(int bound) {
    return random.nextInt(bound);
  }

  /** Counts a fault that really was injected. */
  void struck(Fault fault) {
    if (fault != Fault.OUTAGE) {
      tally.fault(fault);
    }
  }

  /** Cuts the instance off until {@link #reconnect}. */
  synchronized void disconnect() {
    downUntil = stage.nanoTime() + Duration.ofDays(1).toNanos();
  }

  synchronized void reconnect() {
    downUntil = stage.nanoTime();
  }

  boolean isDead() {
    return dead;
  }

  synchronized void clear() {
    rate = 0;
    downUntil = stage.nanoTime();
    frozenUntil = downUntil;
  }
}
