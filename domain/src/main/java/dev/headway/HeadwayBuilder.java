package dev.headway;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.Engine;
import dev.headway.engine.conversations.MessageOwners;
import dev.headway.engine.indexes.RequiredIndexes;
import dev.headway.engine.threads.DaemonThreads;
import dev.headway.engine.time.CallContext;
import dev.headway.engine.time.CheckedClock;
import dev.headway.engine.time.Events;
import dev.headway.engine.time.Randomness;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Functions;
import dev.headway.errors.InvalidInputException;
import dev.headway.events.Listener;
import dev.headway.port.Storage;
import dev.headway.scheduling.Scheduler;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Headway}. Each has a default that suits production. */
public final class HeadwayBuilder {
  private final Storage storage;
  private Duration timeout = Duration.ofSeconds(10);
  private long cacheBytes = 32L << 20;
  private int maxWaitingWrites = 65_536;
  private int maxThreads = 256;
  private @Nullable InstantSource clock;
  private @Nullable Listener listener;
  private @Nullable RandomGenerator random;
  private @Nullable Scheduler scheduler;
  private Supplier<CallContext> contexts = () -> CallContext.NONE;

  HeadwayBuilder(Storage storage) {
    this.storage = requireNonNull(storage, "storage");
  }

  /** Sets the deadline of every call that sets none. The default is 10 seconds. */
  public HeadwayBuilder timeout(Duration timeout) {
    check(!timeout.isNegative() && !timeout.isZero(), "timeout must be positive");
    this.timeout = timeout;
    return this;
  }

  /** Sets the heap that remembered heads may take. The default is 32 MB; 0 remembers none. */
  public HeadwayBuilder cacheBytes(long cacheBytes) {
    check(cacheBytes >= 0, "cacheBytes must not be negative");
    this.cacheBytes = cacheBytes;
    return this;
  }

  /**
   * Sets how many writes may be under way before more are refused. One record may have a quarter of
   * them. The default is 65,536.
   */
  public HeadwayBuilder maxWaitingWrites(int maxWaitingWrites) {
    check(maxWaitingWrites > 0, "maxWaitingWrites must be positive");
    this.maxWaitingWrites = maxWaitingWrites;
    return this;
  }

  /**
   * Sets how many requests the default scheduler makes at once. The default is 256. A function or a
   * continuation that blocks does not count.
   */
  public HeadwayBuilder maxThreads(int maxThreads) {
    check(maxThreads > 0, "maxThreads must be positive");
    this.maxThreads = maxThreads;
    return this;
  }

  /**
   * Sets the source of the times that are stored, for as long as it is within a minute of the
   * store's time; beyond that, the store's is used. To set the time in a test, give the clock to
   * the storage. Deadlines depend on neither.
   */
  public HeadwayBuilder clock(InstantSource clock) {
    this.clock = requireNonNull(clock, "clock");
    return this;
  }

  /**
   * Sets the source of commit ids and jitter, for simulations. Two instances must never draw the
   * same numbers, or each takes the other's commit for its own. The default is a {@link
   * SecureRandom}, which also differs between processes restored from one snapshot.
   */
  public HeadwayBuilder random(RandomGenerator random) {
    this.random = requireNonNull(random, "random");
    return this;
  }

  /** Replaces the library's daemon threads. The instance does not stop this scheduler. */
  public HeadwayBuilder scheduler(Scheduler scheduler) {
    this.scheduler = requireNonNull(scheduler, "scheduler");
    return this;
  }

  /** Sets what hears of commits, conflicts, retries, unknown outcomes, history lag and capacity. */
  public HeadwayBuilder listener(Listener listener) {
    this.listener = requireNonNull(listener, "listener");
    return this;
  }

  /**
   * Carries callers' context, such as a trace, to the library's threads. {@code capture} is called
   * on the caller's thread, and returns what wraps a task so that it runs in that context: with
   * OpenTelemetry, {@code () -> Context.current()::wrap}. A write's function and its future's
   * continuations run in its own context, and a request that several writes share runs in that of
   * the first.
   */
  public HeadwayBuilder context(Supplier<? extends UnaryOperator<Runnable>> capture) {
    requireNonNull(capture, "capture");
    this.contexts =
        () -> new CallContext(Functions.apply("capturing the context", Supplier::get, capture));
    return this;
  }

  /** Returns a new instance. */
  public Headway build() {
    if (scheduler != null) {
      return build(scheduler, () -> {});
    }
    DaemonThreads threads = new DaemonThreads(maxThreads);
    return build(threads, threads::close);
  }

  private Headway build(Scheduler threads, Runnable stopThreads) {
    Randomness randomness = new Randomness(random == null ? new SecureRandom() : random);
    Events events = new Events(listener, threads);
    Storage metered =
        listener == null ? storage : storage.metered(capacity -> events.emit(() -> capacity));
    InstantSource time = clock == null ? storage.clock() : new CheckedClock(clock, storage.clock());
    Timing timing = new Timing(threads, time, randomness, timeout, events, contexts);
    RequiredIndexes required = new RequiredIndexes();
    Engine engine =
        Engine.of(
            metered,
            timing,
            new Engine.Settings(
                cacheBytes,
                maxWaitingWrites,
                required::unread,
                new MessageOwners(metered.conversations())));
    return new Headway(storage, engine, new Catalog(engine, required), stopThreads);
  }

  private static void check(boolean sound, String rule) {
    if (!sound) {
      throw new InvalidInputException("Headway: " + rule, null);
    }
  }
}
