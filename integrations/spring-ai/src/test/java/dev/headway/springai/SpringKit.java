package dev.headway.springai;

import dev.headway.Headway;
import dev.headway.chatmemory.MemoryBuilder;
import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.Transcripts;
import dev.headway.chatmemory.testing.Kit;
import dev.headway.chatmemory.testing.Memory;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;

final class SpringKit implements Kit<Message> {
  @Override
  public Memory<Message> memory(Headway headway, Consumer<MemoryBuilder<Message, ?>> settings) {
    HeadwayChatMemory.Builder builder = HeadwayChatMemory.builder(headway);
    settings.accept(builder);
    HeadwayChatMemory memory = builder.build();
    return new Memory<>() {
      @Override
      public void add(MemoryKey key, List<Message> messages) {
        memory.add(memory.conversationId(key.owner(), key.id()), messages);
      }

      @Override
      public List<Message> get(MemoryKey key) {
        return memory.get(memory.conversationId(key.owner(), key.id()));
      }

      @Override
      public void clear(MemoryKey key) {
        memory.clear(memory.conversationId(key.owner(), key.id()));
      }

      @Override
      public Transcripts<Message> transcripts() {
        return memory.transcripts();
      }
    };
  }

  @Override
  public Message system(String text) {
    return new SystemMessage(text);
  }

  @Override
  public Message user(String text) {
    return new UserMessage(text);
  }

  @Override
  public Message assistant(String text) {
    return new AssistantMessage(text);
  }

  @Override
  public AssistantMessage call(String... ids) {
    return AssistantMessage.builder()
        .toolCalls(
            Stream.of(ids)
                .map(id -> new AssistantMessage.ToolCall(id, "function", "weather", "{}"))
                .toList())
        .build();
  }

  @Override
  public Message result(String id) {
    return ToolResponseMessage.builder()
        .responses(List.of(new ToolResponseMessage.ToolResponse(id, "weather", "sun")))
        .build();
  }
}
