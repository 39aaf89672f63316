package dev.headway.langchain4j;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.WindowMemory;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.memory.ChatMemory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** One owner's memory. */
record HeadwayChatMemory(MemoryKey key, WindowMemory<ChatMessage> memory, Executor executor)
    implements ChatMemory {
  @Override
  public Object id() {
    return key;
  }

  @Override
  public void add(ChatMessage message) {
    add(List.of(message));
  }

  @Override
  public void add(@Nullable Iterable<ChatMessage> messages) {
    List<ChatMessage> list = messages == null ? List.of() : listOf(messages);
    if (list.size() == 1 && list.get(0) instanceof SystemMessage system) {
      memory.addSystem(key, system);
    } else {
      memory.add(key, list);
    }
  }

  @Override
  public void set(Iterable<ChatMessage> messages) {
    memory.set(key, listOf(messages));
  }

  @Override
  public List<ChatMessage> messages() {
    return memory.messages(key);
  }

  @Override
  public void clear() {
    memory.clear(key);
  }

  @Override
  public CompletableFuture<Void> addAsync(List<ChatMessage> messages) {
    List<ChatMessage> copy = listOf(messages);
    return CompletableFuture.runAsync(() -> add(copy), executor);
  }

  @Override
  public CompletableFuture<Void> setAsync(List<ChatMessage> messages) {
    List<ChatMessage> copy = listOf(messages);
    return CompletableFuture.runAsync(() -> set(copy), executor);
  }

  @Override
  public CompletableFuture<List<ChatMessage>> messagesAsync() {
    return CompletableFuture.supplyAsync(this::messages, executor);
  }

  private static List<ChatMessage> listOf(Iterable<ChatMessage> messages) {
    return StreamSupport.stream(messages.spliterator(), false).toList();
  }
}
