package dev.headway.langchain4j;

import dev.headway.Headway;
import dev.headway.chatmemory.MemoryBuilder;
import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.Transcripts;
import dev.headway.chatmemory.testing.Kit;
import dev.headway.chatmemory.testing.Memory;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

final class LangChainKit implements Kit<ChatMessage> {
  @Override
  public Memory<ChatMessage> memory(
      Headway headway, Consumer<MemoryBuilder<ChatMessage, ?>> settings) {
    HeadwayChatMemoryProvider.Builder builder = HeadwayChatMemoryProvider.builder(headway);
    settings.accept(builder);
    HeadwayChatMemoryProvider memories = builder.build();
    return new Memory<>() {
      @Override
      public void add(MemoryKey key, List<ChatMessage> messages) {
        memories.get(key).add(messages);
      }

      @Override
      public List<ChatMessage> get(MemoryKey key) {
        return memories.get(key).messages();
      }

      @Override
      public void clear(MemoryKey key) {
        memories.get(key).clear();
      }

      @Override
      public Transcripts<ChatMessage> transcripts() {
        return memories.transcripts();
      }
    };
  }

  @Override
  public ChatMessage system(String text) {
    return SystemMessage.from(text);
  }

  @Override
  public ChatMessage user(String text) {
    return UserMessage.from(text);
  }

  @Override
  public ChatMessage assistant(String text) {
    return AiMessage.from(text);
  }

  @Override
  public AiMessage call(String... ids) {
    return AiMessage.from(
        Stream.of(ids)
            .map(
                id -> ToolExecutionRequest.builder().id(id).name("weather").arguments("{}").build())
            .toList());
  }

  @Override
  public ChatMessage result(String id) {
    return ToolExecutionResultMessage.from(id, "weather", "sun");
  }
}
