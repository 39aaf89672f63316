package dev.headway.perf.jmh;

import dev.headway.perf.command.Flags;
import dev.headway.perf.contention.Arena;
import dev.headway.perf.contention.MemoryArena;
import dev.headway.perf.contention.StoreFlags;
import dev.headway.perf.contention.Threads;
import dev.headway.perf.wallets.Contender;
import dev.headway.perf.wallets.Wallets;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * The conditional update path. Failed conditions per update are the secondary score over the first.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class UpdateBenchmark {
  /** In memory, or over the wire to dynalite with no added round trip. */
  @Param({"memory", "wire"})
  public String store;

  /** Deposits by {@code update} or by {@code add}. */
  @Param({"headway", "headway-add"})
  public String contender;

  /** Instances that share only the store. */
  @Param({"1", "4"})
  public int instances;

  /** See {@link Spread}. */
  @Param public Spread keys;

  private Arena arena;
  private List<Wallets> wallets;
  private String[] ids;
  private long failedBefore;

  /** One thread's keys, picked ahead, and its count of failed conditions. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.OPERATIONS)
  public static class Writer {
    private UpdateBenchmark shared;
    private Wallets instance;
    private Spread.Picks picks;
    private boolean counts;

    /** Chooses an instance. */
    @Setup(Level.Iteration)
    public void start(UpdateBenchmark benchmark, ThreadParams thread) {
      shared = benchmark;
      instance = benchmark.wallets.get(thread.getThreadIndex() % benchmark.instances);
      picks = benchmark.keys.picks();
      counts = thread.getThreadIndex() == 0;
    }

    /** Returns the store's count, through one of the threads. */
    public long failedConditions() {
      return counts ? shared.arena.failedConditions() - shared.failedBefore : 0;
    }
  }

  /** Starts on an empty store, since history only grows. */
  @Setup(Level.Iteration)
  public void open() {
    Flags.check(store.matches("(?i)memory|wire"), "store is memory or wire");
    arena =
        store.equalsIgnoreCase("wire")
            ? StoreFlags.local(0).openTable(Contender.Settings.DEFAULTS, false)
            : new MemoryArena(Contender.Settings.DEFAULTS);
    Flags.check(contender.matches("(?i)headway([-_]add)?"), "contender is headway or headway-add");
    Contender chosen =
        contender.equalsIgnoreCase("headway") ? Contender.HEADWAY : Contender.HEADWAY_ADD;
    ids = keys.ids();
    wallets = Stream.generate(() -> arena.open(chosen, 64)).limit(instances).toList();
    Threads.forEach(ids.length, key -> wallets.get(0).create(ids[key]));
    failedBefore = arena.failedConditions();
  }

  /** Stops the instances and the server. */
  @TearDown(Level.Iteration)
  public void close() {
    wallets.forEach(Wallets::close);
    arena.close();
  }

  /** One deposit. */
  @Benchmark
  public void update(Writer writer) {
    writer.instance.deposit(ids[writer.picks.next()]);
  }
}
