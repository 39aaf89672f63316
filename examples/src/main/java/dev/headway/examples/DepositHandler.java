package dev.headway.examples;

import dev.headway.Headway;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import java.time.Duration;

/** A handler in the style of AWS Lambda: made once, called many times, and frozen in between. */
final class DepositHandler {
  record Balance(long cents) {}

  private final Headway headway;
  private final Records<Balance> balances;
  private final Counter<Balance> cents;

  DepositHandler(Headway headway) {
    this.headway = headway;
    this.balances = headway.records("BALANCE", Balance.class);
    this.cents = balances.counter("cents", Bounds.atLeast(0));
  }

  void open(String id) {
    balances.create(id, new Balance(0));
  }

  boolean handle(String id, long amount, String eventId) {
    WriteOptions options = WriteOptions.requestId(eventId).withTimeout(Duration.ofSeconds(5));
    Outcome<Balance, OutOfBounds> outcome = balances.add(id, cents.by(amount), options);
    headway.flush(Duration.ofSeconds(2));
    return outcome instanceof Outcome.Written;
  }
}
