package dev.headway.perf.contention;

import dev.headway.perf.wallets.Contender;
import dev.headway.perf.wallets.Wallets;
import dev.headway.testbed.network.Meter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** One contender under one load: set up, warm up, measure, audit. */
public final class Race {
  private static final double MICROS_PER_MILLI = 1000;

  private final Contender contender;
  private final Load load;
  private final KeyPicker picker;
  private final Ledger ledger;
  private final List<Wallets> instances;

  /** The latencies and each instance's count of one phase. */
  private record Phase(Histogram micros, AtomicLongArray done, double seconds, Duration cpu) {}

  private Race(Arena arena, Contender contender, Load load) {
    this.contender = contender;
    this.load = load;
    this.picker = new KeyPicker(load.keys(), load.skew());
    this.ledger = new Ledger(arena, contender, load.keys());
    this.instances =
        Stream.generate(() -> arena.open(contender, load.writers()))
            .limit(load.instances())
            .toList();
  }

  /**
   * Runs each contender and returns their figures. All do most of their warm-up before the first is
   * measured, since otherwise that one alone would pay for compiling the SDK and the server.
   */
  public static List<Result> run(
      Arena arena, List<Contender> field, Load load, Consumer<String> progress) {
    List<Race> races = new ArrayList<>();
    try {
      Duration last = load.warmup().dividedBy(3);
      for (Contender contender : field) {
        progress.accept("Warming up " + contender);
        Race race = new Race(arena, contender, load);
        races.add(race);
        race.deposit(load.warmup().minus(last));
      }
      List<Result> results = new ArrayList<>();
      for (Race race : races) {
        progress.accept("Measuring " + race.contender);
        race.deposit(last);
        arena.meter().reset();
        long failedBefore = arena.failedConditions();
        results.add(race.result(arena, race.deposit(load.measured()), failedBefore));
      }
      return results;
    } finally {
      races.forEach(race -> race.instances.forEach(Wallets::close));
      arena.disconnect();
    }
  }

  private Phase deposit(Duration duration) {
    Histogram micros = new ConcurrentHistogram(Duration.ofMinutes(10).toMillis() * 1000, 3);
    AtomicLongArray done = new AtomicLongArray(load.instances());
    Duration cpuBefore = cpuTime();
    long start = System.nanoTime();
    long end = start + duration.toNanos();
    Threads.run(
        load.instances() * load.writers(),
        thread -> {
          int instance = thread % load.instances();
          for (long began = System.nanoTime(); began < end; began = System.nanoTime()) {
            if (ledger.deposit(instances.get(instance), picker.next())) {
              done.incrementAndGet(instance);
            }
            micros.recordValue((System.nanoTime() - began) / 1000);
          }
        });
    instances.forEach(Wallets::flush);
    return new Phase(micros, done, (System.nanoTime() - start) / 1e9, cpuTime().minus(cpuBefore));
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private Result result(Arena arena, Phase phase, long failedBefore) {
    LongSummaryStatistics done =
        IntStream.range(0, load.instances()).mapToLong(phase.done::get).summaryStatistics();
    double updates = Math.max(1, done.getSum());
    Meter meter = arena.meter();
    double requests = meter.requestCount() / updates;
    Ledger.Audit audit = ledger.audit(arena);
    return new Result(
        contender.toString(),
        ledger.acknowledged(),
        ledger.unknown(),
        ledger.failed(),
        done.getSum() / phase.seconds,
        phase.micros.getValueAtPercentile(50) / MICROS_PER_MILLI,
        phase.micros.getValueAtPercentile(99) / MICROS_PER_MILLI,
        phase.micros.getMaxValue() / MICROS_PER_MILLI,
        requests,
        (meter.writeUnits() + meter.indexWriteUnits()) / updates,
        phase.cpu.toNanos() / 1e6 / updates,
        (arena.failedConditions() - failedBefore) / updates,
        done.getMin() * load.instances() / updates,
        audit.appliedTwice(),
        audit.lost(),
        audit.holes());
  }
}
