package dev.headway.proof.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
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
import dev.headway.proof.Intercepted;
import dev.headway.proof.Intercepted.Call;
import dev.headway.proof.SimulatedScheduler;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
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
abstract class Rig {
  static final long MS = 1_000_000;
  static final Duration ANY = Duration.ofSeconds(1);
  static final Instant NOON = Instant.parse("2027-01-02T12:00:00Z");
  static final RecordKey KEY = new RecordKey("WALLET", "w1");

  private record Sent(long nanos, String method, Call call) {}

  final SimulatedScheduler scheduler = new SimulatedScheduler(() -> 0);
  final StoreUnavailableException down = new StoreUnavailableException("no network", null);
  final Storage memory = InMemoryStorage.create(() -> this.now);
  final VersionStore store = memory.versions();
  final Storage storage = Intercepted.storage(memory, this::answer);
  final List<Event> events = new ArrayList<>();
  final RandomGenerator random = new MiddleJitter();
  Instant now = NOON;
  HistoryMode mode = HistoryMode.AFTER_UPDATE;
  long latency = 10 * MS;

  Headway headway;
  Records<Wallet> wallets;

  /** Its requests take no time and are not listed, and it writes history with each commit. */
  Headway other;

  Records<Wallet> rival;

  private final Map<String, Function<Call, Object>> always = new HashMap<>();
  private final Map<String, Queue<Function<Call, Object>>> once = new HashMap<>();
  private final List<Sent> sent = new ArrayList<>();
  private long origin;

  @BeforeEach
  void openInstances() {
    reopen(builder -> builder);
    other = builder(memory).build();
    rival = other.records("WALLET", Wallet.class);
  }

  @AfterEach
  void noTaskThrew() {
    heal();
    headway.close();
    assertThat(scheduler.uncaught()).isEmpty();
  }

  /** Replaces the instance with one that remembers nothing. */
  void reopen(UnaryOperator<HeadwayBuilder> settings) {
    headway = settings.apply(builder(storage).listener(events::add)).build();
    wallets = headway.records("WALLET", Wallet.class);
  }

  HeadwayBuilder builder(Storage on) {
    return Headway.builder(on).scheduler(scheduler).random(random);
  }

  void once(String method, Function<Call, Object> answer) {
    once.computeIfAbsent(method, name -> new ArrayDeque<>()).add(answer);
  }

  void always(String method, Function<Call, Object> answer) {
    always.put(method, answer);
  }

  /** Runs {@code meanwhile} while the next such request is on its way. */
  void before(String method, Runnable meanwhile) {
    once(
        method,
        call -> {
          meanwhile.run();
          return call.proceed();
        });
  }

  static Function<Call, Object> throwing(RuntimeException error) {
    return call -> {
      throw error;
    };
  }

  void heal() {
    always.clear();
    once.clear();
  }

  /** Lets background work end, and lists requests and events from here on. */
  void settle() {
    sleep(2000);
    sent.clear();
    events.clear();
    origin = scheduler.nanoTime();
  }

  long millis() {
    return (scheduler.nanoTime() - origin) / MS;
  }

  void sleep(long millis) {
    scheduler.sleep(millis * MS);
  }

  /**
   * Returns the requests of those methods, or all, as in "write 25@10": a batch's size, and the
   * millisecond.
   */
  List<String> requests(String... methods) {
    return sent.stream()
        .filter(each -> methods.length == 0 || List.of(methods).contains(each.method))
        .map(
            each ->
                each.method
                    + (each.call.arg(0, Object.class) instanceof List<?> batch && batch.size() > 1
                        ? " " + batch.size()
                        : "")
                    + "@"
                    + (each.nanos - origin) / MS)
        .toList();
  }

  List<Call> calls(String method) {
    return sent.stream().filter(each -> each.method.equals(method)).map(Sent::call).toList();
  }

  <E extends Event> List<E> heard(Class<E> type) {
    sleep(1);
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Returns how many calls each commit answered. */
  List<Integer> commitSizes() {
    return heard(Event.Committed.class).stream().map(Event.Committed::writes).toList();
  }

  <T> T join(CompletableFuture<T> future) {
    assertThat(scheduler.await(future, 100_000 * MS)).as("the call ends").isTrue();
    return future.join();
  }

  Throwable failure(CompletableFuture<?> future) {
    return join(future.handle((result, error) -> error));
  }

  /** Starts that many calls before any is worked on, and returns their results. */
  <T> List<T> burst(int count, IntFunction<CompletableFuture<T>> start) {
    return IntStream.range(0, count).mapToObj(start).toList().stream().map(this::join).toList();
  }

  CompletableFuture<Void> meanwhile(Runnable task) {
    return CompletableFuture.runAsync(task, scheduler::execute);
  }

  /** Has the rival write that many more versions of "w1", whose balances are their numbers. */
  void rivalWrites(int count) {
    IntStream.range(0, count)
        .forEach(
            i ->
                rival.createOrUpdate(
                    "w1", wallet -> Wallet.of(wallet.map(Wallet::balance).orElse(0L) + 1)));
  }

  Head head() {
    return store.head(KEY, ANY);
  }

  /**
   * Changes a head's state as other code would: behind the library, and with the same commit id.
   */
  void tamper(RecordKey key, UnaryOperator<Attributes> change) {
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
  List<Long> items() {
    return store.versions(KEY, 1, Long.MAX_VALUE, 10_000, ANY).items().stream()
        .map(StoredVersion::number)
        .toList();
  }

  List<Entry> deleteItems(long... numbers) {
    List<Entry> items =
        LongStream.of(numbers)
            .<Entry>mapToObj(number -> store.version(KEY, number, ANY).orElseThrow())
            .toList();
    assertThat(store.delete(items, ANY)).isEmpty();
    return items;
  }

  static Records<Wallet> keepingLast(Headway instance, int count) {
    return instance.records(
        "WALLET", Wallet.class, RecordOptions.<Wallet>defaults().keepLast(count));
  }

  static WriteOptions within(long millis) {
    return WriteOptions.defaults().withTimeout(Duration.ofMillis(millis));
  }

  private Object answer(Call call) {
    String method = call.method.equals("head") ? "heads" : call.method;
    if (call.isRequest()) {
      sent.add(new Sent(scheduler.nanoTime(), method, call));
      scheduler.sleep(latency);
    }
    Function<Call, Object> staged = once.getOrDefault(method, new ArrayDeque<>()).poll();
    return (staged != null ? staged : always.getOrDefault(method, this::unstaged)).apply(call);
  }

  private Object unstaged(Call call) {
    return switch (call.method) {
      case "historyMode" -> mode;
      case "isLocal" -> false;
      default -> call.proceed();
    };
  }

  /** Storage with nothing but the ports, for a test to add to. */
  class BarePorts implements Storage {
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
