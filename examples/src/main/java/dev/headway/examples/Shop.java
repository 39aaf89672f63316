package dev.headway.examples;

import dev.headway.Headway;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.OutOfBounds;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import java.util.function.Consumer;

/** Stock that many processes reserve at once. */
final class Shop {
  record Stock(String name, int available, int reserved) {}

  private Shop() {}

  static void run(Headway headway, Consumer<String> out) {
    Records<Stock> stock = headway.records("STOCK", Stock.class);
    Counter<Stock> available = stock.counter("available", Bounds.atLeast(0));
    Counter<Stock> reserved = stock.counter("reserved", Bounds.none());
    stock.create("lamp", new Stock("Lamp", 1, 0));

    for (String order : new String[] {"order 1", "order 2"}) {
      Outcome<Stock, OutOfBounds> outcome =
          stock.add("lamp", available.by(-1).and(reserved.by(1)), WriteOptions.requestId(order));
      if (outcome instanceof Outcome.Written<Stock, OutOfBounds> written) {
        out.accept("shop: " + written.version().state());
      } else if (outcome instanceof Outcome.Refused<Stock, OutOfBounds> refused) {
        out.accept("shop: too few " + refused.reason().field());
      }
    }
  }
}
