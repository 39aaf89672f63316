package dev.headway.chatmemory.testing;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.Inbox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A memory with a window of six messages. */
public abstract class MemoryFixture<M> {
  protected static final MemoryKey ANN = new MemoryKey("ann", "default");

  protected final Instances instances = new Instances();
  protected final Kit<M> kit;
  protected final Memory<M> memory;
  protected final Inbox<M> inbox;

  protected MemoryFixture(Kit<M> kit) {
    this.kit = kit;
    this.memory = kit.memory(instances.open(), 6);
    this.inbox = memory.transcripts().inbox("ann");
  }

  @AfterEach
  void close() {
    instances.close();
  }

  protected final void addEach(List<M> messages) {
    messages.forEach(this::add);
  }

  protected final void add(M message) {
    memory.add(ANN, List.of(message));
  }

  protected final Conversation conversation() {
    return memory.transcripts().find(ANN).orElseThrow();
  }

  protected final List<M> transcript() {
    return Instances.transcript(memory.transcripts(), ANN);
  }

  protected final List<M> after(M first, List<M> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }
}
