package dev.headway.proof.simulation;

import dev.headway.contract.InterceptedStorage;
import dev.headway.contract.PortCall;
import dev.headway.contract.PortRequest;
import dev.headway.inmemory.InMemoryStorage;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * In-memory storage that can go back to any earlier moment, by making its calls up to then again.
 */
final class Restorable implements Storage {
  private final List<Consumer<Storage>> writes = new ArrayList<>();
  private Storage current = InMemoryStorage.create();
  private final Storage ports = new InterceptedStorage(InMemoryStorage.create(), this::record);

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
    return ports.versions();
  }

  @Override
  public ConversationIndex conversations() {
    return ports.conversations();
  }

  private <R> R record(PortRequest<?, R> call) {
    if (call.args() instanceof PortCall.Mutation) {
      writes.add(storage -> call.args().makeOn(storage, call.timeout()));
    }
    return call.args().makeOn(current, call.timeout());
  }
}
