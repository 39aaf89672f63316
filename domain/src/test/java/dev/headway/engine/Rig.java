package dev.headway.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.contract.InterceptedStorage;
import dev.headway.contract.Interceptor;
import dev.headway.contract.PortCall;
import dev.headway.contract.PortHandler;
import dev.headway.contract.PortRequest;
import dev.headway.contract.Probe;
import dev.headway.contract.Wallet;
import dev.headway.events.Event;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.HistoryMode;
import dev.headway.port.RecordKey;
import dev.headway.port.Storage;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * An instance on simulated time, with jitter in the middle of its range and requests that take 10
 * ms. Tests can so state which requests leave and when, and none of them really waits.
 */
public abstract class Rig {
  protected static final long MS = 1_000_000;
  protected static final Duration ANY = Duration.ofSeconds(1);
  protected static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");
  protected static final RecordKey KEY = new RecordKey("WALLET", "w1");

  private record Sent(long nanos, PortRequest<?, ?> call) {}

  protected final SimulatedScheduler scheduler = new SimulatedScheduler(() -> 0);
  protected final StoreUnavailableException down =
      new StoreUnavailableException("no network", null);
  protected final Storage memory = InMemoryStorage.create(() -> this.now);
  protected final VersionStore store = memory.versions();
  private final Probe probe = new Probe(memory);
  protected final InterceptedStorage storage = new InterceptedStorage(probe.storage(), this::send);
  protected final List<Event> events = new ArrayList<>();
  protected final RandomGenerator random = new MiddleJitter();
  protected Instant now = NOON;
  protected long latency = 10 * MS;

  protected Headway headway;
  protected Records<Wallet> wallets;

  /** Its requests take no time and are not listed, and it writes history with each commit. */
  protected Headway other;

  protected Records<Wallet> rival;

  private final List<Sent> sent = new ArrayList<>();
  private long origin;

  @BeforeEach
  protected void openInstances() {
    reopen(builder -> builder);
    InterceptedStorage immediate = new InterceptedStorage(memory, PortHandler.PROCEED);
    immediate.setHistoryMode(HistoryMode.TRANSACTION);
    other = builder(immediate).build();
    rival = other.records("WALLET", Wallet.class);
  }

  @AfterEach
  protected void noTaskThrew() {
    heal();
    headway.close();
    assertThat(scheduler.uncaught()).isEmpty();
  }

  /** Replaces the instance with one that remembers nothing. */
  protected void reopen(UnaryOperator<HeadwayBuilder> settings) {
    headway = settings.apply(builder(storage).listener(events::add)).build();
    wallets = headway.records("WALLET", Wallet.class);
  }

  protected HeadwayBuilder builder(Storage on) {
    return Headway.builder(on).scheduler(scheduler).random(random);
  }

  protected <C extends PortCall<R>, R> void once(Class<C> method, Interceptor<C, R> answer) {
    probe.once(method, answer);
  }

  protected <C extends PortCall<R>, R> void always(Class<C> method, Interceptor<C, R> answer) {
    probe.always(method, answer);
  }

  /** Runs {@code meanwhile} while the next such request is on its way. */
  protected <C extends PortCall<R>, R> void before(Class<C> method, Runnable meanwhile) {
    once(
        method,
        call -> {
          meanwhile.run();
          return call.proceed();
        });
  }

  protected static <C extends PortCall<R>, R> Interceptor<C, R> throwing(RuntimeException error) {
    return call -> {
      throw error;
    };
  }

  protected void heal() {
    probe.heal();
  }

  /** Lets background work end, and lists requests and events from here on. */
  protected void settle() {
    sleep(2000);
    startListing();
  }

  protected void startListing() {
    sent.clear();
    events.clear();
    origin = scheduler.nanoTime();
  }

  protected long millis() {
    return (scheduler.nanoTime() - origin) / MS;
  }

  protected void sleep(long millis) {
    scheduler.sleep(millis * MS);
  }

  /**
   * Returns the requests of those methods, or all, as in "write 25@10": a batch's size, and the
   * millisecond.
   */
  @SafeVarargs
  protected final List<String> requests(Class<? extends PortCall<?>>... methods) {
    Set<Class<?>> wanted = new HashSet<>();
    for (Class<?> method : methods) {
      wanted.add(method);
    }
    return sent.stream()
        .filter(each -> wanted.isEmpty() || wanted.contains(each.call.args().getClass()))
        .map(this::describe)
        .toList();
  }

  protected <C extends PortCall<R>, R> List<PortRequest<C, R>> calls(Class<C> method) {
    return sent.stream()
        .map(Sent::call)
        .filter(call -> method.isInstance(call.args()))
        .map(call -> new PortRequest<C, R>(method.cast(call.args()), call.timeout(), call.real()))
        .toList();
  }

  protected <E extends Event> List<E> heard(Class<E> type) {
    sleep(1);
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Returns how many calls each commit answered. */
  protected List<Integer> commitSizes() {
    return heard(Event.Committed.class).stream().map(Event.Committed::writes).toList();
  }

  protected <T> T join(CompletableFuture<T> future) {
    assertThat(scheduler.await(future, 100_000 * MS)).as("the call ends").isTrue();
    return future.join();
  }

  protected Throwable failure(CompletableFuture<?> future) {
    return join(future.handle((result, error) -> error));
  }

  /** Starts that many calls before any is worked on, and returns their results. */
  protected <T> List<T> burst(int count, IntFunction<CompletableFuture<T>> start) {
    return IntStream.range(0, count).mapToObj(start).toList().stream().map(this::join).toList();
  }

  protected CompletableFuture<Void> meanwhile(Runnable task) {
    return CompletableFuture.runAsync(task, scheduler::execute);
  }

  /** Has the rival write that many more versions of "w1", whose balances are their numbers. */
  protected void rivalWrites(int count) {
    IntStream.range(0, count)
        .forEach(
            i ->
                rival.createOrUpdate(
                    "w1", wallet -> Wallet.of(wallet.map(Wallet::balance).orElse(0L) + 1)));
  }

  protected Head head() {
    return store.head(KEY, ANY);
  }

  /**
   * Changes a head's state as other code would: behind the library, and with the same commit id.
   */
  protected void tamper(RecordKey key, UnaryOperator<Attributes> change) {
    Head head = store.head(key, ANY);
    Head between = head.claimed();
    assertThat(
            Stream.of(
                    new Commit(key, head, between, List.of()),
                    new Commit(key, between, head.withState(change.apply(head.state())), List.of()))
                .map(commit -> store.commit(List.of(commit), ANY)))
        .containsOnly(new CommitResult.Committed());
  }

  /** Returns the numbers of the version items of "w1". */
  protected List<Long> items() {
    return store.versions(KEY, 1, Long.MAX_VALUE, 10_000, ANY).items().stream()
        .map(StoredVersion::number)
        .toList();
  }

  protected List<Entry> deleteItems(long... numbers) {
    List<Entry> items =
        LongStream.of(numbers)
            .<Entry>mapToObj(number -> store.version(KEY, number, ANY).orElseThrow())
            .toList();
    assertThat(store.delete(items.stream().map(Entry::id).toList(), ANY)).isEmpty();
    return items;
  }

  protected static Records<Wallet> keepingLast(Headway instance, int count) {
    return instance.records(
        "WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepLast(count));
  }

  protected static WriteOptions within(long millis) {
    return WriteOptions.defaults().withTimeout(Duration.ofMillis(millis));
  }

  private <R> R send(PortRequest<?, R> call) {
    sent.add(new Sent(scheduler.nanoTime(), call));
    scheduler.sleep(latency);
    return call.proceed();
  }

  private String describe(Sent request) {
    PortCall<?> call = request.call.args();
    String size = call.batchSize() > 1 ? " " + call.batchSize() : "";
    return call.label() + size + "@" + (request.nanos - origin) / MS;
  }

  /** Storage with nothing but the ports, for a test to add to. */
  public class BarePorts implements Storage {
    @Override
    public VersionStore versions() {
      return store;
    }

    @Override
    public ConversationIndex conversations() {
      return memory.conversations();
    }
  }

  private static final class MiddleJitter implements RandomGenerator {
    private long drawn;

    @Override
    public long nextLong() {
      return ++drawn;
    }

    @Override
    public double nextDouble(double low, double high) {
      return (low + high) / 2;
    }
  }
}
