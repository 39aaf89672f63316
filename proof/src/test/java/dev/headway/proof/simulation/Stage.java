package dev.headway.proof.simulation;

import dev.headway.HeadwayBuilder;
import dev.headway.port.Storage;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/** What a world runs on: simulated threads and ports, or real threads and a server. */
interface Stage {
  /**
   * Returns the settings of one more instance, whose requests suffer what {@code weather} brings.
   */
  HeadwayBuilder instance(Weather weather, InstantSource storeTime, RandomGenerator random);

  /** Returns the store itself, with no faults. */
  Storage storage();

  boolean hasTransactions();

  /** Runs the tasks side by side, and waits for all. */
  void together(List<Runnable> tasks);

  <T> T join(CompletableFuture<T> future);

  void sleep(Duration duration);

  long nanoTime();

  /** Takes a backup, and returns what puts the table back to it. */
  Runnable backUp();

  /** Waits until no request is still on its way. */
  void quiesce();
}
