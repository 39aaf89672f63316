package dev.headway.proof.simulation;

import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import dev.headway.proof.Intercepted;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * In-memory storage that can go back to any earlier moment, by making its calls up to then again.
 */
final class Restorable implements Storage {
  private static final Set<String> WRITES =
      Set.of(
          "commit",
          "claim",
          "write",
          "delete",
          "put",
          "deleteReports",
          "touch",
          "resetActivity",
          "purge");

  private final List<Consumer<Storage>> writes = new ArrayList<>();
  private Storage current = InMemoryStorage.create();

  Runnable backUp() {
    int kept = writes.size();
    return () -> {
      writes.subList(kept, writes.size()).clear();
      current = InMemoryStorage.create();
      writes.forEach(write -> write.accept(current));
    };
  }

  @Override
  public VersionStore versions() {
    return recording(Storage::versions).versions();
  }

  @Override
  public ConversationIndex conversations() {
    return recording(Storage::conversations).conversations();
  }

  private Storage recording(Function<Storage, Object> port) {
    return Intercepted.storage(
        current,
        call -> {
          if (WRITES.contains(call.method)) {
            writes.add(storage -> call.makeOn(port.apply(storage)));
          }
          return call.makeOn(port.apply(current));
        });
  }
}
