package dev.headway.engine.pacing;

import static dev.headway.contract.Wallet.deposit;

import dev.headway.Headway;
import dev.headway.contract.InterceptedStorage;
import dev.headway.contract.PortCall.AddCall;
import dev.headway.contract.PortCall.CommitCall;
import dev.headway.contract.PortHandler;
import dev.headway.contract.PortRequest;
import dev.headway.contract.Wallet;
import dev.headway.engine.SimulatedScheduler;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.CommitResult;
import dev.headway.port.Storage;
import dev.headway.records.Bounds;
import dev.headway.records.Records;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Instances whose threads deposit in a loop, on simulated time. Its store gives no head with a
 * conflict.
 */
final class SimulatedFleet {
  private static final long ROUND_TRIP = 6_000_000;

  /**
   * What was done in the measured time.
   *
   * @param updatesPerRoundTrip in all
   * @param smallestShare where 1 is an equal share
   */
  record Result(double updatesPerRoundTrip, double requestsPerUpdate, double smallestShare) {}

  private final SplittableRandom random;
  private final SimulatedScheduler scheduler;
  private final Storage memory = InMemoryStorage.create(InstantSource.fixed(Instant.EPOCH));
  private final List<Records<Wallet>> instances = new ArrayList<>();
  private long requests;
  private int addPercent;

  SimulatedFleet(int size, long seed) {
    random = new SplittableRandom(seed);
    scheduler = new SimulatedScheduler(random.split());
    Storage network =
        new InterceptedStorage(
            new InterceptedStorage(
                memory,
                PortHandler.PROCEED
                    .with(CommitCall.class, call -> withoutHead(call.proceed()))
                    .with(AddCall.class, call -> withoutHead(call.proceed()))),
            this::send);
    for (int i = 0; i < size; i++) {
      instances.add(
          Headway.builder(network)
              .scheduler(scheduler)
              .random(random.split())
              .build()
              .records("WALLET", Wallet.class));
    }
  }

  /** Makes that share of the deposits adds. */
  SimulatedFleet adding(int percent) {
    addPercent = percent;
    return this;
  }

  /** Warms up for that many round trips, and measures for as many. */
  Result run(int writers, int keys, int roundTrips) {
    IntStream.range(0, keys).forEach(key -> instances.get(0).create("w" + key, Wallet.of(0)));
    measure(writers, keys, roundTrips);
    return measure(writers, keys, roundTrips);
  }

  private Result measure(int writers, int keys, int roundTrips) {
    long start = scheduler.nanoTime();
    long[] done = new long[instances.size()];

    requests = 0;
    CompletableFuture<Void> all =
        CompletableFuture.allOf(
            IntStream.range(0, writers * instances.size())
                .mapToObj(
                    thread ->
                        CompletableFuture.runAsync(
                            () -> {
                              while (scheduler.nanoTime() < start + roundTrips * ROUND_TRIP) {
                                depositOne(
                                    instances.get(thread % done.length),
                                    "w" + random.nextInt(keys));
                                done[thread % done.length]++;
                              }
                            },
                            scheduler::execute))
                .toArray(CompletableFuture<?>[]::new));
    scheduler.await(all, Long.MAX_VALUE);
    all.join();
    double updates = LongStream.of(done).sum();
    return new Result(
        updates * ROUND_TRIP / (scheduler.nanoTime() - start),
        requests / updates,
        LongStream.of(done).min().orElseThrow() * done.length / updates);
  }

  private void depositOne(Records<Wallet> wallets, String id) {
    if (addPercent > 0 && random.nextInt(100) < addPercent) {
      wallets.add(id, wallets.counter("balance", Bounds.atLeast(0)).by(1));
    } else {
      wallets.update(id, deposit(1));
    }
  }

  private static CommitResult withoutHead(CommitResult result) {
    return result instanceof CommitResult.Conflict
        ? new CommitResult.Conflict(Map.of(), false)
        : result;
  }

  private <R> R send(PortRequest<?, R> call) {
    requests++;
    scheduler.sleep(oneWay());
    R reply = call.proceed();
    scheduler.sleep(oneWay());
    return reply;
  }

  private long oneWay() {
    return (long) (ROUND_TRIP * random.nextDouble(0.45, 0.55));
  }
}
