package dev.headway.engine.threads;

import static dev.headway.contract.Wallet.deposit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.contract.Gate;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.Probe;
import dev.headway.contract.Wallet;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.timelines.Report;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * On real threads, and few of them: users' code that blocks or nests takes none from anybody else.
 */
class UsersCodeTest {
  private static final int THREADS = 4;

  private final Probe probe = new Probe(InMemoryStorage.create());
  private final Headway headway =
      Headway.builder(probe.storage()).maxThreads(THREADS).timeout(Duration.ofSeconds(60)).build();
  private final Records<Wallet> wallets = headway.records("WALLET", Wallet.class);

  @AfterEach
  void close() {
    headway.close();
  }

  @Test
  void continuationsMayWaitForOtherFutures() {
    all(1000, i -> put("a" + i).thenApply(first -> put("b" + i % 10).join()));

    assertThat(wallets.get("b0").orElseThrow().state().balance()).isEqualTo(100);
  }

  @Test
  void functionsMayWaitForOtherWrites() {
    all(
        600,
        i ->
            wallets
                .async()
                .createOrUpdate(
                    "a" + i,
                    absent ->
                        i % 2 == 0
                            ? put("b" + i).join().state()
                            : wallets.createOrUpdate("b" + i, UsersCodeTest::plusOne).state(),
                    WriteOptions.defaults()));

    assertThat(wallets.getAll(IntStream.range(0, 600).mapToObj(i -> "b" + i).toList()))
        .hasSize(600);
  }

  @Test
  void aBatchOfReportsOnAnIndexedTimelineNeedsNoSpareThread() {
    Index<Integer> byLevel =
        Index.of("GSI2", (id, level, time) -> IndexKeys.of(Key.of("all"), Key.of(level)));
    Timeline<Integer> devices =
        headway.timeline("DEVICE", Integer.class, TimelineOptions.index(byLevel));
    Instant now = Instant.now();

    devices.recordAll(
        IntStream.range(0, 200).mapToObj(i -> new Report<>("d" + i, now, i)).toList());

    assertThat(devices.query(byLevel, Key.of("all")).stream()).hasSize(200);
  }

  @Test
  void blockedFunctionsAndContinuationsHoldUpNeitherOtherWritesNorDeadlines() {
    Gate gate = new Gate();
    List<CompletableFuture<?>> blocked = new ArrayList<>();
    for (int i = 0; i < 5 * THREADS; i++) {
      blocked.add(
          wallets
              .async()
              .createOrUpdate(
                  "a" + i, absent -> gate.pass(() -> Wallet.of(0)), WriteOptions.defaults()));
    }
    Gate commits = new Gate();
    probe.always(CommitCall.class, commits::hold);
    for (int i = 0; i < 5 * THREADS; i++) {
      blocked.add(put("b" + i).thenApply(version -> gate.pass(() -> version)));
    }
    commits.open();

    assertThat(put("bystander").join().number()).isEqualTo(1);
    assertThatThrownBy(
            wallets
                    .async()
                    .update(
                        "a0",
                        deposit(1),
                        WriteOptions.defaults().withTimeout(Duration.ofMillis(50)))
                ::join)
        .hasCauseInstanceOf(DeadlineExceededException.class);
    assertThat(blocked).noneMatch(CompletableFuture::isDone);
    gate.open();
    blocked.forEach(CompletableFuture::join);
  }

  @Test
  void onlyWritesThatWereSentEndAsUnknown() {
    put("first").join();
    Gate gate = new Gate();
    Set<String> sent = ConcurrentHashMap.newKeySet();
    probe.always(
        CommitCall.class,
        call -> {
          sent.add(call.args().commits().get(0).key().id());
          return gate.hold(call);
        });
    WriteOptions briefly = WriteOptions.defaults().withTimeout(Duration.ofSeconds(1));

    List<Throwable> failures =
        all(
            2000,
            i ->
                wallets
                    .async()
                    .create("w" + i, Wallet.of(0), briefly)
                    .handle((result, error) -> error));
    gate.open();

    assertThat(sent).hasSize(THREADS);
    assertThat(
            IntStream.range(0, 2000)
                .filter(i -> !(failures.get(i) instanceof DeadlineExceededException))
                .mapToObj(i -> "w" + i))
        .containsExactlyInAnyOrderElementsOf(sent);
  }

  @Test
  void closeLetsAWriteFinishItsNestedWriteAndItsContinuation() {
    put("a").join();
    Gate gate = new Gate();
    CompletableFuture<Long> nested =
        wallets
            .async()
            .update(
                "a",
                wallet ->
                    gate.pass(() -> wallets.createOrUpdate("b", UsersCodeTest::plusOne).state()))
            .thenApply(
                version -> {
                  LockSupport.parkNanos(50_000_000);
                  return version.number();
                });
    gate.awaitArrival();
    Thread opener =
        new Thread(
            () -> {
              boolean closing = false;
              for (int i = 0; i < 1_000_000 && !closing; i++) {
                closing = put("c").handle((version, error) -> error != null).join();
              }
              gate.open();
            });
    opener.start();

    headway.close();

    assertThat(nested).isCompletedWithValue(2L);
  }

  @Test
  void busyRecordsDoNotKeepANewOneFromItsThread() {
    probe.always(
        CommitCall.class,
        call -> {
          LockSupport.parkNanos(2_000_000);
          return call.proceed();
        });
    AtomicInteger left = new AtomicInteger(20_000);
    Gate busy = new Gate();
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, 16 * THREADS)
            .mapToObj(
                writer ->
                    CompletableFuture.runAsync(
                        () -> {
                          for (int n = left.decrementAndGet(); n > 0; n = left.decrementAndGet()) {
                            put("hot" + writer / 2).join();
                            if (n == 19_500) {
                              busy.open();
                            }
                          }
                        },
                        task -> new Thread(task).start()))
            .toList();

    busy.pass(() -> put("cold")).join();

    assertThat(left.getAndSet(0)).isGreaterThan(15_000);
    writers.forEach(CompletableFuture::join);
  }

  private CompletableFuture<Version<Wallet>> put(String id) {
    return wallets.async().createOrUpdate(id, UsersCodeTest::plusOne, WriteOptions.defaults());
  }

  private static Wallet plusOne(Optional<Wallet> wallet) {
    return deposit(1).apply(wallet.orElse(Wallet.of(0)));
  }

  private static <T> List<T> all(int count, IntFunction<CompletableFuture<T>> start) {
    return IntStream.range(0, count).mapToObj(start).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }
}
