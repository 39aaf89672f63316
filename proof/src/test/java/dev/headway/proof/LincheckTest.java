package dev.headway.proof;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.headway.Headway;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.records.Decision;
import dev.headway.records.Outcome;
import dev.headway.records.Records;
import dev.headway.records.Ref;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.scheduling.Scheduler;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee.GuaranteeBuilder;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Lincheck walks through the interleavings of a few calls, and holds each against a sequential run.
 */
@Tag("lincheck")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
public class LincheckTest {
  private static final Duration ANY = Duration.ofSeconds(1);
  private static final List<RecordKey> KEYS =
      List.of(new RecordKey("WALLET", "a"), new RecordKey("WALLET", "b"));

  /**
   * No thread is switched inside code that shares nothing. A whole step runs inside a CallContext.
   */
  private static final Pattern UNSHARED =
      Pattern.compile(
          "dev\\.headway\\.(state|port|records|internal|engine\\.(codec|time|pacing|sizes|outcome))\\.(?!CallContext).*"
              + "|.*\\.(Batch|DraftCommit|CachedHead|CarriedEntries|CarrySpace|RecordType|RecordWrites)");

  /** Each call of the store is one step; the adapter has a check of its own. */
  private static final Pattern ATOMIC = Pattern.compile(".*\\.(HistoryWriter|MemoryVersionStore)");

  /**
   * Runs the library's tasks on the thread that starts them, since the checker owns all threads.
   */
  static final class OnCallers implements Scheduler {
    @Override
    public long nanoTime() {
      return 0;
    }

    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void deliver(Runnable task) {
      task.run();
    }

    @Override
    public Runnable schedule(Runnable task, long delayNanos) {
      return () -> {};
    }

    @Override
    public boolean await(CompletableFuture<?> event, long nanos) {
      // A lost wake-up shows as a hang here.
      while (!event.isDone()) {
        Thread.onSpinWait();
      }
      return true;
    }
  }

  public static class Combiner {
    private final Scheduler scheduler = new OnCallers();
    private final Headway headway =
        Headway.builder(InMemoryStorage.create(InstantSource.fixed(Instant.EPOCH)))
            .scheduler(scheduler)
            .random(new SplittableRandom(1))
            .build();
    private final Records<Long> counters = headway.records("COUNTER", Long.class);

    public Combiner() {
      counters.create("a", 0L);
      // The checker fakes identity hashes, so whatever is looked up by class is looked up before it
      // starts.
      decrement();
    }

    @Operation
    public long increment() {
      return counters.update("a", count -> count + 1).number();
    }

    @Operation
    public long incrementAsync() throws InterruptedException {
      CompletableFuture<Version<Long>> write = counters.async().update("a", count -> count + 1);
      scheduler.await(write, Long.MAX_VALUE);
      return write.join().number();
    }

    @Operation
    public long incrementBoth() {
      List<Ref<Long>> both = List.of(counters.ref("a"), counters.ref("b"));
      return headway
          .transactions()
          .run(
              both,
              transaction ->
                  both.forEach(ref -> transaction.set(ref, transaction.find(ref).orElse(0L) + 1)))
          .version(both.get(0))
          .number();
    }

    @Operation
    public long incrementOnce() {
      return counters.update("a", count -> count + 1, WriteOptions.requestId("once")).number();
    }

    @Operation
    public final boolean decrement() {
      return counters.decide(
              "a",
              String.class,
              count -> count == 0 ? Decision.refuse("empty") : Decision.write(count - 1))
          instanceof Outcome.Written;
    }

    @Operation
    public long get() {
      return counters.get("a").orElseThrow().state();
    }
  }

  @Param(name = "small", gen = IntGen.class, conf = "0:1")
  public static class Adapter {
    private final VersionStore store = InMemoryStorage.create().versions();

    @Operation
    public boolean commit(@Param(name = "small") int key, @Param(name = "small") int base) {
      return store.commit(List.of(step(KEYS.get(key), base)), ANY)
          instanceof CommitResult.Committed;
    }

    @Operation
    public boolean commitBoth(@Param(name = "small") int base) {
      return store.commit(KEYS.stream().map(key -> step(key, base)).toList(), ANY)
          instanceof CommitResult.Committed;
    }

    @Operation
    public String claim(@Param(name = "small") int key) {
      return store.claim(KEYS.get(key), ANY).token().toString();
    }

    /** Reads are linearizable for each record, so one record is read. */
    @Operation
    public String head() {
      return store.head(KEYS.get(0), ANY).token().toString();
    }

    private static Commit step(RecordKey key, long base) {
      return new Commit(key, base == 0 ? Head.NONE : at(key, base), at(key, base + 1), List.of());
    }

    private static Head at(RecordKey key, long latest) {
      return new Head(
          new Head.Token(latest, "c", 0),
          new StoredVersion(key, latest, Instant.EPOCH, "c", Attributes.EMPTY),
          1,
          Head.Expiring.NONE,
          List.of(),
          List.of(),
          List.of());
    }
  }

  /**
   * A call passes hundreds of places at which threads can switch, and the windows that matter are
   * narrow. So the races are named, and each is searched in depth.
   */
  @Test
  void theCombinerIsLinearizable() {
    new ModelCheckingOptions()
        .addGuarantee(methodsOf(UNSHARED).ignore())
        .addGuarantee(methodsOf(ATOMIC).treatAsAtomic())
        .addCustomScenario(race("increment", "decrement"))
        .addCustomScenario(race("incrementAsync", "incrementAsync"))
        .addCustomScenario(race("incrementOnce", "incrementOnce"))
        .addCustomScenario(race("increment", "incrementBoth"))
        .iterations(0)
        .invocationsPerIteration(Pass.size(200, 1000))
        .check(Combiner.class);
  }

  @Test
  void theInMemoryAdapterIsLinearizable() {
    new ModelCheckingOptions()
        .threads(3)
        .actorsPerThread(1)
        .actorsBefore(1)
        .actorsAfter(1)
        .iterations(12)
        .invocationsPerIteration(Pass.size(150, 1500))
        .check(Adapter.class);
  }

  private static GuaranteeBuilder methodsOf(Pattern classes) {
    return forClasses((String name) -> classes.matcher(name).matches()).allMethods();
  }

  /** Returns two operations at once, with a read after the second and another at the end. */
  private static ExecutionScenario race(String first, String second) {
    return new ExecutionScenario(
        List.of(),
        List.of(List.of(actor(first)), List.of(actor(second), actor("get"))),
        List.of(actor("get")),
        null);
  }

  private static Actor actor(String operation) {
    return new Actor(
        ReflectionSupport.findMethod(Combiner.class, operation).orElseThrow(), List.of());
  }
}
