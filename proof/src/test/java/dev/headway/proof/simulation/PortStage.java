package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.Headway;
import dev.headway.HeadwayBuilder;
import dev.headway.contract.InterceptedStorage;
import dev.headway.contract.PortCall;
import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortCall.DeleteCall;
import dev.headway.contract.PortCall.FenceCall;
import dev.headway.contract.PortCall.ListCall;
import dev.headway.contract.PortCall.MarkersCall;
import dev.headway.contract.PortCall.MessagesCall;
import dev.headway.contract.PortCall.MissingCall;
import dev.headway.contract.PortCall.QueryCall;
import dev.headway.contract.PortCall.TrimCall;
import dev.headway.contract.PortCall.VersionsCall;
import dev.headway.contract.PortCall.WriteCall;
import dev.headway.contract.PortHandler;
import dev.headway.contract.PortRequest;
import dev.headway.contract.TimedStorage;
import dev.headway.engine.SimulatedScheduler;
import dev.headway.port.Commit;
import dev.headway.port.CommitResult;
import dev.headway.port.Entry;
import dev.headway.port.HistoryMode;
import dev.headway.port.MessageWrite;
import dev.headway.port.Slice;
import dev.headway.port.Storage;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StoredMessage;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The in-memory adapter behind faulty ports, on simulated time. It repeats exactly from its seed.
 */
final class PortStage implements Stage {

  private static final int LATEST_DELIVERY_MILLIS = 400;

  /** An add's condition can hold for longer than a commit's. */
  private static final int LATEST_ADD_MILLIS = 4000;

  final SimulatedScheduler scheduler;
  private final StoreUnavailableException injected =
      new StoreUnavailableException("injected", null);
  private final Restorable storage = new Restorable();
  private final Tally tally;
  private final AddBranches adds;
  private final Map<PortCall<?>, Object> indexAnswers = new HashMap<>();
  private final Set<String> landed = new HashSet<>();

  /** The entries of transactions that have not returned yet. */
  private final List<Entry> invisible = new ArrayList<>();

  /** What is still seen in the place of an invisible message that was edited. */
  private final Map<Object, Entry> replaced = new HashMap<>();

  PortStage(long seed, Tally tally) {
    this.scheduler = new SimulatedScheduler(new SplittableRandom(seed));
    this.tally = tally;
    this.adds = new AddBranches(tally);
  }

  @Override
  public HeadwayBuilder instance(Weather weather, InstantSource storeTime, RandomGenerator random) {
    HistoryMode mode = random.nextInt(3) == 0 ? HistoryMode.TRANSACTION : HistoryMode.AFTER_UPDATE;
    boolean givesOldItem = random.nextBoolean();
    InterceptedStorage faulty =
        new InterceptedStorage(
            storage,
            new PortHandler() {
              @Override
              @SuppressWarnings("unchecked") // Each fault gives an answer of the method's own type.
              public <R> R handle(PortRequest<?, R> call) {
                return (R) request(call, weather, givesOldItem);
              }
            });
    faulty.setHistoryMode(mode);
    return Headway.builder(new TimedStorage(faulty, storeTime))
        .scheduler(scheduler)
        .random(new SplittableRandom(random.nextLong()));
  }

  @Override
  public Storage storage() {
    return storage;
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

  private Object request(PortRequest<?, ?> call, Weather weather, boolean givesOldItem) {
    travel(weather);
    Object answer = suffer(weather.next(), call, weather);
    List<Entry> appearing =
        call.args() instanceof CommitCall sent && answer instanceof CommitResult.Committed
            ? sent.commits().stream()
                .flatMap(
                    commit ->
                        Stream.concat(
                            commit.entries().stream(),
                            commit.messages().stream().map(MessageWrite::message)))
                .toList()
            : List.of();
    invisible.addAll(appearing);
    scheduler.sleep(
        weather.below(!appearing.isEmpty() && weather.below(8) == 0 ? 80_000_000 : 3_000_000));
    invisible.removeAll(appearing);
    appearing.forEach(replaced::remove);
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
  private Object suffer(Fault fault, PortRequest<?, ?> call, Weather weather) {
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
                    Duration.ofMillis(
                            weather.below(
                                call.args() instanceof AddCall && weather.below(2) == 0
                                    ? LATEST_ADD_MILLIS
                                    : LATEST_DELIVERY_MILLIS))
                        .toNanos());
                yield unknown(call);
              }
              case DUPLICATE_DELIVERY -> {
                arrive(call);
                scheduler.sleep(weather.below(10_000_000));
                yield arrive(call);
              }
              case THROTTLING, TRANSACTION_CONFLICT ->
                  hasOutcome(call) ? new CommitResult.TryAgain(injected) : injected;
              case UNPROCESSED_ITEMS -> unprocessed(call);
              case SHORT_PAGE -> shortPage(call);
              case EMPTY_PAGE -> emptyPage(call.args());
              case STALE_INDEX -> indexAnswers.get(call.args());
              default -> throw new AssertionError(fault);
            };
    if (answer == null) {
      return arrive(call);
    }
    weather.struck(fault);
    return answer;
  }

  private Object arrive(PortRequest<?, ?> call) {
    if (call.args() instanceof CommitCall sent) {
      for (MessageWrite write : sent.commits().get(0).messages()) {
        StoredMessage next = write.message();
        storage
            .conversations()
            .messages(next.key(), next.number(), next.number(), 1, call.timeout())
            .items()
            .forEach(before -> replaced.putIfAbsent(next, before));
      }
    }
    var answer = call.proceed();
    if (call.args() instanceof CommitCall sent) {
      String id =
          sent.commits().stream()
              .filter(Commit::writes)
              .map(commit -> commit.next().token().commitId())
              .findFirst()
              .orElse("");
      if (answer instanceof CommitResult.Committed && !id.isEmpty()) {
        assertThat(landed.add(id)).as("a commit lands once").isTrue();
      } else if (landed.contains(id)) {
        tally.count("conflict with its own first attempt");
      }
    } else if (call.args() instanceof AddCall sent) {
      adds.note(sent.add(), (CommitResult) answer);
    } else if (call.args() instanceof TrimCall) {
      tally.count(answer.equals(true) ? AddBranches.TRIMMED : AddBranches.TRIM_LOST);
    } else if (call.args() instanceof FenceCall) {
      tally.count(AddBranches.FENCED);
    } else if (call.args() instanceof QueryCall || call.args() instanceof ListCall) {
      indexAnswers.putIfAbsent(call.args(), answer);
    } else if (call.args() instanceof MissingCall && !((List<?>) answer).isEmpty()) {
      tally.count("another writer's entries finished");
    }
    return visible(call, answer);
  }

  private Object visible(PortRequest<?, ?> call, Object answer) {
    Object seen = answer;
    if (answer instanceof Slice<?, ?> slice) {
      seen =
          new Slice<>(
              slice.items().stream()
                  .<Object>map(item -> isVisible(item) ? item : replaced.get(item))
                  .filter(Objects::nonNull)
                  .toList(),
              slice.resume());
    } else if (answer instanceof Optional<?> item) {
      seen = item.filter(this::isVisible);
    } else if (call.args() instanceof MissingCall missing) {
      seen =
          missing.entries().stream()
              .filter(entry -> ((List<?>) answer).contains(entry) || !isVisible(entry))
              .toList();
    } else if (call.args() instanceof WriteCall write) {
      invisible.removeAll(write.entries());
    } else if (call.args() instanceof MarkersCall) {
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

  private Object unprocessed(PortRequest<?, ?> call) {
    if (call.args() instanceof WriteCall write) {
      return secondHalfLeft(call, write.entries(), WriteCall::new);
    }
    return call.args() instanceof DeleteCall delete
        ? secondHalfLeft(call, delete.ids(), DeleteCall::new)
        : null;
  }

  private <T> List<T> secondHalfLeft(
      PortRequest<?, ?> call, List<T> entries, Function<List<T>, PortCall<?>> method) {
    arriveAs(call, method.apply(entries.subList(0, entries.size() / 2)));
    return entries.subList(entries.size() / 2, entries.size());
  }

  private Object shortPage(PortRequest<?, ?> call) {
    if (call.args() instanceof VersionsCall versions) {
      return arriveAs(call, versions.withLimit(1));
    }
    return call.args() instanceof MessagesCall messages
        ? arriveAs(call, messages.withLimit(1))
        : null;
  }

  private static Object emptyPage(PortCall<?> call) {
    if (call instanceof VersionsCall versions) {
      return new Slice<>(List.of(), versions.first());
    }
    return call instanceof MessagesCall messages ? new Slice<>(List.of(), messages.first()) : null;
  }

  private <R> Object arriveAs(PortRequest<?, ?> call, PortCall<R> changed) {
    return arrive(new PortRequest<>(changed, call.timeout(), call.real()));
  }

  private Object unknown(PortRequest<?, ?> call) {
    return hasOutcome(call) ? new CommitResult.Unknown(injected) : injected;
  }

  private static boolean hasOutcome(PortRequest<?, ?> call) {
    return call.args() instanceof CommitCall || call.args() instanceof AddCall;
  }
}
