package dev.headway.engine.queue;

import dev.headway.engine.write.Call;
import dev.headway.port.RecordKey;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one caller's writes to a record in their order when they go through different queues, as a
 * deposit and a transfer do (rule 9). Only a write that its caller does not wait for can be
 * overtaken.
 */
final class CallOrder {
  private record Use(Object caller, RecordKey key) {}

  /** Consecutive calls of one caller that go through one queue. */
  private static final class Run {
    final List<RecordKey> keys;
    final @Nullable CompletableFuture<?> after;
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Calls that were withdrawn can all end before those that they were waiting for. */
    final CompletableFuture<Void> done;

    int open;

    Run(List<RecordKey> keys, @Nullable CompletableFuture<?> after) {
      this.keys = keys;
      this.after = after;
      this.done = after == null ? ended : CompletableFuture.allOf(after, ended);
    }
  }

  private final Map<Use, Run> latest = new ConcurrentHashMap<>();

  /**
   * Returns what must be done before a call is worked on; null if nothing.
   *
   * @param awaited whether its caller waits for it, and so starts no other meanwhile
   */
  @Nullable CompletableFuture<?> add(Object caller, Call<?> call, boolean awaited) {
    if (awaited && latest.isEmpty()) {
      return null;
    }
    List<Use> uses = call.write().keys().stream().map(key -> new Use(caller, key)).toList();
    Run run = join(uses, call.write().keys());
    var unused = call.answer().thenRun(() -> leave(run, uses));
    return run.after;
  }

  private synchronized Run join(List<Use> uses, List<RecordKey> keys) {
    List<Run> earlier = uses.stream().map(latest::get).filter(Objects::nonNull).distinct().toList();
    boolean continues =
        earlier.size() == 1 && earlier.get(0).keys.equals(keys) && earlier.get(0).open > 0;
    Run run =
        continues
            ? earlier.get(0)
            : new Run(
                keys,
                earlier.isEmpty()
                    ? null
                    : CompletableFuture.allOf(
                        earlier.stream()
                            .map(each -> each.done)
                            .toArray(CompletableFuture<?>[]::new)));
    uses.forEach(use -> latest.put(use, run));
    run.open++;
    return run;
  }

  private void leave(Run run, List<Use> uses) {
    synchronized (this) {
      if (--run.open > 0) {
        return;
      }
    }
    var unused = run.done.thenRun(() -> uses.forEach(use -> latest.remove(use, run)));
    run.ended.complete(null);
  }
}
