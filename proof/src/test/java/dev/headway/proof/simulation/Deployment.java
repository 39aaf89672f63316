package dev.headway.proof.simulation;

import dev.headway.Headway;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** One instance of a fleet whose members differ in their types, indexes, retention and clocks. */
final class Deployment {
  /** Lists the writes that made it, each of which adds 0.10. */
  record Ledger(BigDecimal total, List<String> tokens) {
    static Ledger add(Optional<Ledger> before, String token) {
      return new Ledger(
          before.map(Ledger::total).orElse(BigDecimal.ZERO).add(new BigDecimal("0.10")),
          Stream.concat(before.stream().flatMap(ledger -> ledger.tokens.stream()), Stream.of(token))
              .toList());
    }
  }

  static final Key ALL = Key.of("all");
  static final Index<Ledger> BY_TOTAL =
      Index.of("GSI2", (id, ledger, time) -> IndexKeys.of(ALL, Key.of(ledger.total())));
  static final Index<String> LAST_SEEN =
      Index.of("GSI3", (id, state, time) -> IndexKeys.of(ALL, Key.of(time)));
  static final int KEPT = 9;

  private static final List<Duration> CLOCK_ERRORS =
      List.of(
          Duration.ZERO,
          Duration.ofSeconds(-20),
          Duration.ofDays(365),
          Duration.ofDays(-365),
          Duration.ofDays(365 * 8000));

  final Weather weather;
  final Headway headway;
  final boolean indexed;
  final Records<Ledger> ledgers;

  /** It is added to, and each add gives its request id as the reason. */
  final Records<Long> stock;

  final Timeline<String> devices;
  final AddressBooks books;

  /**
   * Creates an instance with traits from {@code random}; or, with no faults, one that declares the
   * indexes and knows every field.
   */
  Deployment(
      Stage stage, InstantSource storeTime, RandomGenerator random, double faultRate, Tally tally) {
    boolean calm = faultRate == 0;
    Duration error = calm ? Duration.ZERO : CLOCK_ERRORS.get(random.nextInt(CLOCK_ERRORS.size()));
    if (error.abs().toDays() > 0) {
      tally.count("a clock far off");
    }
    weather = new Weather(stage, random.nextLong(), faultRate, tally);
    headway =
        stage
            .instance(weather, storeTime, random)
            .clock(InstantSource.offset(storeTime, error))
            .timeout(calm ? Duration.ofMinutes(1) : Duration.ofMillis(random.nextInt(300, 900)))
            .listener(tally::event)
            .build();
    indexed = calm || random.nextBoolean();
    RecordOptions<Ledger> options =
        indexed ? RecordOptions.index(BY_TOTAL) : RecordOptions.defaults();
    ledgers =
        headway.records(
            "LEDGER",
            Ledger.class,
            switch (calm ? 0 : random.nextInt(4)) {
              case 1 -> options.keepLast(KEPT);
              case 2 -> options.keepFor(Duration.ofDays(1));
              default -> options;
            });
    devices =
        headway.timeline(
            "DEVICE",
            String.class,
            indexed ? TimelineOptions.index(LAST_SEEN) : TimelineOptions.defaults());
    stock =
        headway.records(
            "STOCK",
            Long.class,
            calm || random.nextBoolean()
                ? RecordOptions.defaults()
                : RecordOptions.<Long>defaults().keepFor(Duration.ofDays(1)));
    books = new AddressBooks(headway, calm || random.nextBoolean(), tally);
  }
}
