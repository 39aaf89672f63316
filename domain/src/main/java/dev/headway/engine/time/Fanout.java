package dev.headway.engine.time;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Runs blocking calls side by side, under a bound, with the caller's thread as one of the workers.
 */
public final class Fanout {
  private Fanout() {}

  /** Returns what {@code task} gives for each input, in order. The first failure is thrown. */
  public static <I, O> List<O> map(
      Timing timing, Object subject, List<I> inputs, int bound, Function<I, O> task) {
    List<CompletableFuture<O>> results =
        inputs.stream().map(input -> new CompletableFuture<O>()).toList();
    List<I> indexed = List.copyOf(inputs);
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          for (int i = next.getAndIncrement(); i < indexed.size(); i = next.getAndIncrement()) {
            try {
              results.get(i).complete(task.apply(indexed.get(i)));
            } catch (Throwable e) {
              next.set(indexed.size());
              results.get(i).completeExceptionally(e);
            }
          }
        };
    CallContext context = inputs.size() > 1 ? timing.contexts().get() : CallContext.NONE;
    for (int helpers = Math.min(bound, inputs.size()) - 1; helpers > 0; helpers--) {
      // A task may run a codec or an index's function.
      timing.scheduler().execute(() -> timing.scheduler().runUsersCode(() -> context.run(worker)));
    }
    worker.run();
    List<O> outputs = new ArrayList<>();
    results.forEach(result -> outputs.add(timing.join(subject, result)));
    return outputs;
  }
}
