package dev.headway.perf.contention;

import dev.headway.perf.wallets.Contender;
import dev.headway.perf.wallets.Wallets;
import dev.headway.testbed.network.Meter;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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
  private static final int COMPILING_KEYS = 500;
  private static final int QUIET_ROUNDS = 2;
  private static final Duration COMPILING_SLICE = Duration.ofSeconds(1);
  private static final Duration LONGEST_COMPILING = Duration.ofSeconds(60);
  private static final int QUIET_MILLIS_A_SECOND = 150;

  private final Arena arena;
  private final Contender contender;
  private final Load load;
  private final KeyPicker picker;
  private final Ledger ledger;
  private final List<Wallets> instances;
  private final List<Phase> measured = new ArrayList<>();

  /** What was done in one stretch of time; {@code done} has a count for each instance. */
  private record Phase(
      Histogram micros,
      LongSummaryStatistics done,
      double seconds,
      Duration cpu,
      long requests,
      long writeUnits,
      long failedConditions) {
    double rate() {
      return done.getSum() / seconds;
    }
  }

  private Race(Arena arena, Contender contender, Load load) {
    this.arena = arena;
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
   * Measures each contender that often, in alternating order, and returns the figures of each one's
   * median run. All do most of their warm-up before the first is measured.
   */
  public static List<Result> run(
      Arena arena, List<Contender> field, Load load, int repeats, Consumer<String> progress) {
    List<Race> races = new ArrayList<>();
    try {
      Duration last = load.warmup().dividedBy(3);
      for (Contender contender : field) {
        progress.accept("Warming up " + contender);
        Race race = new Race(arena, contender, load);
        races.add(race);
        race.deposit(load.warmup().minus(last));
      }
      List<Race> order = new ArrayList<>(races);
      for (int repeat = 0; repeat < repeats; repeat++) {
        for (Race race : order) {
          progress.accept("Measuring " + race.contender);
          race.deposit(last);
          race.measured.add(race.deposit(load.measured()));
        }
        Collections.reverse(order);
      }
      return races.stream().map(Race::result).toList();
    } finally {
      close(arena, races);
    }
  }

  /**
   * Runs the contenders in turn, on wallets that are not used again, until the JIT compilers have
   * little left to do. They take half a minute on two busy cores, and until then a run mostly
   * measures which contender came first.
   */
  public static void compile(Arena arena, List<Contender> field, Load load) {
    CompilationMXBean compilers = ManagementFactory.getCompilationMXBean();
    List<Race> races = new ArrayList<>();
    try {
      field.forEach(each -> races.add(new Race(arena, each, load.onAtMost(COMPILING_KEYS))));
      long end = System.nanoTime() + LONGEST_COMPILING.toNanos();
      // A compilation counts only when it ends, so one quiet round proves little.
      for (int quiet = 0; quiet < QUIET_ROUNDS && System.nanoTime() < end; ) {
        boolean busy = false;
        for (Race race : races) {
          long before = compilers.getTotalCompilationTime();
          double seconds = race.deposit(COMPILING_SLICE).seconds();
          busy |= compilers.getTotalCompilationTime() - before > QUIET_MILLIS_A_SECOND * seconds;
        }
        quiet = busy ? 0 : quiet + 1;
      }
    } finally {
      close(arena, races);
    }
  }

  private static void close(Arena arena, List<Race> races) {
    races.forEach(race -> race.instances.forEach(Wallets::close));
    arena.disconnect();
  }

  private Phase deposit(Duration duration) {
    Meter meter = arena.meter();
    meter.reset();
    long failedBefore = arena.failedConditions();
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
    return new Phase(
        micros,
        IntStream.range(0, load.instances()).mapToLong(done::get).summaryStatistics(),
        (System.nanoTime() - start) / 1e9,
        cpuTime().minus(cpuBefore),
        meter.requestCount(),
        meter.writeUnits() + meter.indexWriteUnits(),
        arena.failedConditions() - failedBefore);
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private Result result() {
    measured.sort(Comparator.comparingDouble(Phase::rate));
    Phase phase = measured.get((measured.size() - 1) / 2);
    double updates = Math.max(1, phase.done.getSum());
    Ledger.Audit audit = ledger.audit(arena);
    return new Result(
        contender.toString(),
        ledger.acknowledged(),
        ledger.unknown(),
        ledger.failed(),
        phase.rate(),
        phase.micros.getValueAtPercentile(50) / MICROS_PER_MILLI,
        phase.micros.getValueAtPercentile(99) / MICROS_PER_MILLI,
        phase.micros.getMaxValue() / MICROS_PER_MILLI,
        phase.requests / updates,
        phase.writeUnits / updates,
        phase.cpu.toNanos() / 1e6 / updates,
        phase.failedConditions / updates,
        phase.done.getMin() * load.instances() / updates,
        audit.appliedTwice(),
        audit.lost(),
        audit.holes());
  }
}
