package dev.headway.springai;

import static java.util.Objects.requireNonNullElse;

import dev.headway.chatmemory.Framework;
import dev.headway.state.Codec;
import java.util.List;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.ChatMemoryRepository;
import org.springframework.ai.chat.memory.InMemoryChatMemoryRepository;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;

/** Spring AI's messages, and its own rules of eviction. */
record SpringAi(int maxMessages) implements Framework<Message> {
  private static final String ID = "window";

  @Override
  public String name() {
    return "spring-ai";
  }

  @Override
  public Codec<Message> codec() {
    return MessageCodec.INSTANCE;
  }

  @Override
  public List<Message> add(List<Message> window, List<Message> messages) {
    ChatMemoryRepository repository = new InMemoryChatMemoryRepository();
    repository.saveAll(ID, window);
    ChatMemory memory =
        MessageWindowChatMemory.builder()
            .chatMemoryRepository(repository)
            .maxMessages(maxMessages)
            .build();
    memory.add(ID, messages);
    return memory.get(ID);
  }

  /** Spring AI evicts only when it adds. */
  @Override
  public List<Message> show(List<Message> window) {
    return window;
  }

  @Override
  public Role role(Message message) {
    return switch (message.getMessageType()) {
      case SYSTEM -> Role.SYSTEM;
      case USER -> Role.USER;
      case ASSISTANT -> Role.ASSISTANT;
      case TOOL -> Role.OTHER;
    };
  }

  @Override
  public String text(Message message) {
    return requireNonNullElse(message.getText(), "");
  }

  @Override
  public int toolCalls(Message message) {
    return message instanceof AssistantMessage assistant ? assistant.getToolCalls().size() : 0;
  }

  @Override
  public int toolResults(Message message) {
    return message instanceof ToolResponseMessage tool ? tool.getResponses().size() : 0;
  }

  @Override
  public Message outline(Message message) {
    return switch (role(message)) {
      case USER -> new UserMessage("");
      case ASSISTANT -> new AssistantMessage("");
      default -> ToolResponseMessage.builder().build();
    };
  }
}
