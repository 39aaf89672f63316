package dev.headway.perf.service;

import dev.headway.perf.command.Flags;

/** What Gatling's users do. Each arrival makes one call, on one of the scenario's keys. */
public enum Scenario {
  /** Deposits into one wallet. */
  HOT_WALLET(1),
  /** Deposits into any of many. */
  MANY_WALLETS(500),
  /** A device reports, or every fifth time is asked for its latest report. */
  DEVICES(100),
  /** A post, or every other time a page of the inbox. */
  CHAT(20);

  private final int keys;

  Scenario(int keys) {
    this.keys = keys;
  }

  /** Returns how many wallets, devices or conversations it has. */
  public int keys() {
    return keys;
  }

  @Override
  public String toString() {
    return Flags.spelling(this);
  }
}
