package dev.headway.proof.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.proof.Pass;
import dev.headway.testbed.servers.LocalServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The same simulation on real threads, with faults under the real SDK. */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class WireSimulationTest {
  /** These servers show a transaction's items all at once. */
  private static final Set<Fault> FAULTS =
      EnumSet.complementOf(EnumSet.of(Fault.HALF_VISIBLE_TRANSACTION));

  private static final String[] BRANCHES = {
    "combined commit", "Conflicted", "Claimed", "told UNKNOWN", "told REFUSED", "replay APPLIED"
  };

  private final Tally tally = new Tally();

  @Test
  void noWorldBreaksAPromise() {
    try (LocalServer moto = LocalServer.moto();
        LocalServer dynalite = LocalServer.dynalite()) {
      run(moto, true, Pass.size(2, 12), 2, 300);
      run(dynalite, false, Pass.size(4, 100), 4, Pass.size(600, 1000));
      // On real threads, the rarest faults come by chance.
      for (int seed = 1000; seed < 1020 && !tally.reached(FAULTS, BRANCHES); seed++) {
        boolean transactions = seed % 4 == 3;
        run(transactions ? moto : dynalite, transactions, seed, 400);
      }
    }

    tally.assertReached(FAULTS, BRANCHES);
    assertThat(tally.get(Tally.OPERATIONS)).isGreaterThan(Pass.size(3000, 100_000));
  }

  @Test
  void noWorldOfMixedDeploymentsBreaksAPromise() {
    try (LocalServer dynalite = LocalServer.dynalite()) {
      for (int seed = 0;
          seed < Pass.size(2, 20) || (seed < 30 && !tally.reached(Set.of(), MixedWorld.BRANCHES));
          seed++) {
        try (WireStage stage = new WireStage(dynalite, false)) {
          new MixedWorld(stage, seed, 0.02, tally).run(Pass.size(300, 600), false);
        }
      }
    }

    tally.assertReached(Set.of(), MixedWorld.BRANCHES);
  }

  private void run(
      LocalServer server, boolean transactions, int worlds, int atOnce, int operations) {
    ExecutorService threads = Executors.newFixedThreadPool(atOnce);
    try {
      IntStream.range(0, worlds)
          .mapToObj(
              seed ->
                  CompletableFuture.runAsync(
                      () -> run(server, transactions, seed, operations), threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdownNow();
    }
  }

  private void run(LocalServer server, boolean transactions, long seed, int operations) {
    try (WireStage stage = new WireStage(server, transactions)) {
      World world = new World(stage, seed, 0.04, tally);
      try {
        world.run(operations);
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(
            "seed "
                + seed
                + " failed, with its history in "
                + save(world, seed)
                + "; threads are real, so proof/run repeats it only by chance\n"
                + e,
            e);
      }
    }
  }

  private static Path save(World world, long seed) {
    try {
      return Files.writeString(
          Path.of("target", "wire-history-" + seed + ".txt").toAbsolutePath(), world.history());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
