package dev.headway.langchain4j;

import static java.util.Objects.requireNonNull;

import dev.headway.Headway;
import dev.headway.chatmemory.MemoryBuilder;
import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.Transcripts;
import dev.headway.chatmemory.WindowMemory;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.memory.ChatMemory;
import dev.langchain4j.memory.chat.ChatMemoryProvider;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * LangChain4j's chat memories on Headway's conversations. The model sees what {@link
 * MessageWindowChatMemory} would show, and the whole transcript stays in its owner's inbox. The
 * provider and its memories are thread-safe; concurrent adds lose nothing.
 *
 * <p>A memory id is a {@link MemoryKey}, which names the owner too. An AI service keeps one memory
 * for each id and uses it from other threads, so an owner from anywhere else could be another
 * user's.
 *
 * <p>A memory's {@code clear} removes the transcript too, and the conversation goes on. Its {@code
 * set} replaces the window, and adds what is new to the transcript. The store's failures are {@link
 * HeadwayException}s.
 */
public final class HeadwayChatMemoryProvider implements ChatMemoryProvider {
  /** It has threads only while it has work. */
  private static final Executor DAEMONS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(null, task, "headway-chat-memory", 0, false);
            thread.setDaemon(true);
            return thread;
          });

  private final WindowMemory<ChatMessage> memory;
  private final Executor executor;

  private HeadwayChatMemoryProvider(WindowMemory<ChatMessage> memory, Executor executor) {
    this.memory = memory;
    this.executor = executor;
  }

  /**
   * Returns a builder. Build the provider before {@link Headway#ensureTable}, which adds its index.
   */
  public static Builder builder(Headway headway) {
    return new Builder(headway);
  }

  /**
   * Returns a handle on a memory, without a request. It holds no messages.
   *
   * @throws InvalidInputException unless the id is a {@link MemoryKey}
   */
  @Override
  public ChatMemory get(Object memoryId) {
    if (memoryId instanceof MemoryKey key) {
      return new HeadwayChatMemory(key, memory, executor);
    }
    throw new InvalidInputException(
        "chat memory: the memory id names no owner; give the AI service's method a parameter"
            + " '@MemoryId MemoryKey key', and pass new MemoryKey(owner, id)",
        null);
  }

  /** Returns the conversations behind the memories. */
  public Transcripts<ChatMessage> transcripts() {
    return memory.transcripts();
  }

  /** The settings of a {@link HeadwayChatMemoryProvider}. */
  public static final class Builder extends MemoryBuilder<ChatMessage, Builder> {
    private boolean systemFirst;
    private Executor executor = DAEMONS;

    private Builder(Headway headway) {
      super(headway);
    }

    /**
     * Sets whether a new system message goes to the start of the window; by default it does not.
     */
    public Builder alwaysKeepSystemMessageFirst(boolean systemFirst) {
      this.systemFirst = systemFirst;
      return this;
    }

    /** Sets where the asynchronous methods wait for the store; by default on daemon threads. */
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor, "executor");
      return this;
    }

    /** Returns the provider. Keep one for the application: it caches what saves requests. */
    public HeadwayChatMemoryProvider build() {
      return new HeadwayChatMemoryProvider(
          memory(size -> new LangChain4j(size, systemFirst)), executor);
    }

    @Override
    protected Builder self() {
      return this;
    }
  }
}
