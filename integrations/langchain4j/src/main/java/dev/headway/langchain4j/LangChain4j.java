package dev.headway.langchain4j;

import static java.util.Objects.requireNonNullElse;

import dev.headway.chatmemory.Framework;
import dev.headway.state.Codec;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.CustomMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.memory.ChatMemory;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.store.memory.chat.ChatMemoryStore;
import dev.langchain4j.store.memory.chat.InMemoryChatMemoryStore;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** LangChain4j's messages, and its own rules of eviction. */
record LangChain4j(int maxMessages, boolean systemFirst) implements Framework<ChatMessage> {
  private static final String ID = "window";
  private static final ToolExecutionRequest ANY_CALL = ToolExecutionRequest.builder().build();

  @Override
  public String name() {
    return "langchain4j";
  }

  @Override
  public Codec<ChatMessage> codec() {
    return MessageCodec.INSTANCE;
  }

  @Override
  public List<ChatMessage> add(List<ChatMessage> window, List<ChatMessage> messages) {
    ChatMemory memory = memoryOf(window);
    memory.add(messages);
    return memory.messages();
  }

  @Override
  public List<ChatMessage> show(List<ChatMessage> window) {
    return memoryOf(window).messages();
  }

  @Override
  public Role role(ChatMessage message) {
    return switch (message.type()) {
      case SYSTEM -> Role.SYSTEM;
      case USER -> Role.USER;
      case AI -> Role.ASSISTANT;
      default -> Role.OTHER;
    };
  }

  @Override
  public String text(ChatMessage message) {
    if (message instanceof UserMessage user) {
      return user.contents().stream()
          .flatMap(
              part -> part instanceof TextContent text ? Stream.of(text.text()) : Stream.empty())
          .collect(Collectors.joining(" "));
    } else if (message instanceof AiMessage ai) {
      return requireNonNullElse(ai.text(), "");
    }
    return message instanceof SystemMessage system ? system.text() : "";
  }

  @Override
  public int toolCalls(ChatMessage message) {
    return message instanceof AiMessage ai ? ai.toolExecutionRequests().size() : 0;
  }

  @Override
  public int toolResults(ChatMessage message) {
    return message instanceof ToolExecutionResultMessage ? 1 : 0;
  }

  @Override
  public ChatMessage outline(ChatMessage message) {
    return switch (message.type()) {
      case USER -> UserMessage.from("-");
      case AI -> new AiMessage("", Collections.nCopies(toolCalls(message), ANY_CALL));
      case TOOL_EXECUTION_RESULT -> ToolExecutionResultMessage.from("", "", "");
      default -> CustomMessage.from(Map.of());
    };
  }

  private ChatMemory memoryOf(List<ChatMessage> window) {
    ChatMemoryStore store = new InMemoryChatMemoryStore();
    store.updateMessages(ID, window);
    return MessageWindowChatMemory.builder()
        .id(ID)
        .chatMemoryStore(store)
        .maxMessages(maxMessages)
        .alwaysKeepSystemMessageFirst(systemFirst)
        .build();
  }
}
