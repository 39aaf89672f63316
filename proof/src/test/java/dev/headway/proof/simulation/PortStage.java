package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.contract.TimedStorage;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.HistoryMode;
import dev.headway.port.Slice;
import dev.headway.port.Storage;
import dev.headway.port.StoreUnavailableException;
import dev.headway.proof.Intercepted;
import dev.headway.proof.Intercepted.Call;
import dev.headway.proof.SimulatedScheduler;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/**
 * The in-memory adapter behind faulty ports, on simulated time. It repeats exactly from its seed.
 */
final class PortStage implements Stage {

  private static final int LATEST_DELIVERY_MILLIS = 400;

  final SimulatedScheduler scheduler;
  private final StoreUnavailableException injected =
      new StoreUnavailableException("injected", null);
  private final Restorable storage = new Restorable();
  private final Tally tally;
  private final Map<String, Object> indexAnswers = new HashMap<>();
  private final Set<String> landed = new HashSet<>();

  /** The entries of transactions that have not returned yet. */
  private final List<Entry> invisible = new ArrayList<>();

  PortStage(long seed, Tally tally) {
    this.scheduler = new SimulatedScheduler(new SplittableRandom(seed));
    this.tally = tally;
  }

  @Override
  public HeadwayBuilder instance(Weather weather, InstantSource storeTime, RandomGenerator random) {
    HistoryMode mode = random.nextInt(3) == 0 ? HistoryMode.TRANSACTION : HistoryMode.AFTER_UPDATE;
    boolean givesOldItem = random.nextBoolean();
    Storage faulty =
        Intercepted.storage(
            storage,
            call ->
                switch (call.method) {
                  case "historyMode" -> mode;
                  case "isLocal" -> false;
                  default ->
                      call.isRequest() ? request(call, weather, givesOldItem) : call.proceed();
                });
    return Headway.builder(new TimedStorage(faulty, storeTime))
        .scheduler(scheduler)
        .random(new SplittableRandom(random.nextLong()));
  }

  @Override
  public boolean hasTransactions() {
    return true;
  }

  @Override
  public void together(List<Runnable> tasks) {
    CompletableFuture<?>[] runs =
        tasks.stream()
            .map(task -> CompletableFuture.runAsync(task, scheduler::execute))
            .toArray(CompletableFuture<?>[]::new);
    join(CompletableFuture.allOf(runs));
  }

  @Override
  public <T> T join(CompletableFuture<T> future) {
    assertThat(scheduler.await(future, Duration.ofHours(1).toNanos()))
        .as("no caller hangs")
        .isTrue();
    return future.join();
  }

  @Override
  public void sleep(Duration duration) {
    scheduler.sleep(duration.toNanos());
  }

  @Override
  public long nanoTime() {
    return scheduler.nanoTime();
  }

  @Override
  public Runnable backUp() {
    return storage.backUp();
  }

  @Override
  public void quiesce() {
    sleep(Duration.ofSeconds(5));
  }

  private Object request(Call call, Weather weather, boolean givesOldItem) {
    travel(weather);
    Object answer = suffer(weather.next(), call, weather);
    List<Entry> appearing =
        answer instanceof CommitResult.Committed
            ? call.list(0, Commit.class).stream()
                .flatMap(commit -> commit.entries().stream())
                .toList()
            : List.of();
    invisible.addAll(appearing);
    scheduler.sleep(
        weather.below(!appearing.isEmpty() && weather.below(8) == 0 ? 80_000_000 : 3_000_000));
    invisible.removeAll(appearing);
    weather.thaw();
    if (answer instanceof StoreUnavailableException trouble) {
      throw trouble;
    }
    return answer instanceof CommitResult.Conflict && !givesOldItem
        ? new CommitResult.Conflict(Map.of(), false)
        : answer;
  }

  private void travel(Weather weather) {
    weather.thaw();
    scheduler.sleep(weather.below(3_000_000));
  }

  /** Returns the answer, or the exception to throw. */
  private Object suffer(Fault fault, Call call, Weather weather) {
    Object answer =
        fault == null
            ? null
            : switch (fault) {
              case LOST_REQUEST, OUTAGE -> unknown(call);
              case LOST_REPLY, ERROR_AFTER_APPLYING -> {
                arrive(call);
                yield unknown(call);
              }
              case LATE_DELIVERY -> {
                scheduler.schedule(
                    () -> arrive(call),
                    Duration.ofMillis(weather.below(LATEST_DELIVERY_MILLIS)).toNanos());
                yield unknown(call);
              }
              case DUPLICATE_DELIVERY -> {
                arrive(call);
                scheduler.sleep(weather.below(10_000_000));
                yield arrive(call);
              }
              case THROTTLING, TRANSACTION_CONFLICT ->
                  call.method.equals("commit") ? new CommitResult.TryAgain(injected) : injected;
              case UNPROCESSED_ITEMS -> unprocessed(call);
              case SHORT_PAGE -> isNumbered(call) ? arrive(call.with(3, 1)) : null;
              case EMPTY_PAGE ->
                  isNumbered(call) ? new Slice<>(List.of(), call.arg(1, Long.class)) : null;
              case STALE_INDEX -> indexAnswers.get(call.toString());
              default -> throw new AssertionError(fault);
            };
    if (answer == null) {
      return arrive(call);
    }
    weather.struck(fault);
    return answer;
  }

  private Object arrive(Call call) {
    Object answer = call.proceed();
    if (call.method.equals("commit")) {
      String id =
          call.list(0, Commit.class).stream()
              .filter(Commit::writes)
              .map(commit -> commit.next().token().commitId())
              .findFirst()
              .orElse("");
      if (answer instanceof CommitResult.Committed && !id.isEmpty()) {
        assertThat(landed.add(id)).as("a commit lands once").isTrue();
      } else if (landed.contains(id)) {
        tally.count("conflict with its own first attempt");
      }
    } else if (call.method.equals("query") || call.method.equals("list")) {
      indexAnswers.putIfAbsent(call.toString(), answer);
    } else if (call.method.equals("missing") && !((List<?>) answer).isEmpty()) {
      tally.count("another writer's entries finished");
    }
    return visible(call, answer);
  }

  private Object visible(Call call, Object answer) {
    Object seen = answer;
    if (answer instanceof Slice<?, ?> slice) {
      seen = new Slice<>(slice.items().stream().filter(this::isVisible).toList(), slice.resume());
    } else if (answer instanceof Optional<?> item) {
      seen = item.filter(this::isVisible);
    } else if (call.method.equals("missing")) {
      seen =
          call.list(0, Entry.class).stream()
              .filter(entry -> ((List<?>) answer).contains(entry) || !isVisible(entry))
              .toList();
    } else if (call.method.equals("write")) {
      invisible.removeAll(call.list(0, Entry.class));
    } else if (call.method.equals("markers")) {
      seen = ((List<?>) answer).stream().filter(this::isVisible).toList();
    }
    if (!seen.equals(answer)) {
      tally.fault(Fault.HALF_VISIBLE_TRANSACTION);
    }
    return seen;
  }

  private boolean isVisible(Object item) {
    return !(item instanceof Entry entry && invisible.contains(entry));
  }

  private Object unprocessed(Call call) {
    if (!call.method.equals("write") && !call.method.equals("delete")) {
      return null;
    }
    List<Entry> entries = call.list(0, Entry.class);
    arrive(call.with(0, entries.subList(0, entries.size() / 2)));
    return entries.subList(entries.size() / 2, entries.size());
  }

  private static boolean isNumbered(Call call) {
    return call.method.equals("versions") || call.method.equals("messages");
  }

  private Object unknown(Call call) {
    return call.method.equals("commit") ? new CommitResult.Unknown(injected) : injected;
  }
}
