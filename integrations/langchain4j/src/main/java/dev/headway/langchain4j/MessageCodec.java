package dev.headway.langchain4j;

import dev.headway.chatmemory.FieldReader;
import dev.headway.chatmemory.FieldWriter;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.CustomMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import java.util.Map;

/**
 * The stored form of messages. Its names are this library's, so a LangChain4j upgrade changes none.
 */
enum MessageCodec implements Codec<ChatMessage> {
  INSTANCE;

  private static final String ROLE = "role";
  private static final String METADATA = "metadata";

  @Override
  public Attributes encode(ChatMessage message) {
    FieldWriter fields = new FieldWriter();
    if (message instanceof SystemMessage system) {
      fields.put(ROLE, "system").put("text", system.text()).put(METADATA, system.attributes());
    } else if (message instanceof UserMessage user) {
      fields.put(ROLE, "user").put("name", user.name()).put(METADATA, user.attributes());
      Contents.write(fields, user.contents());
    } else if (message instanceof AiMessage ai) {
      fields
          .put(ROLE, "assistant")
          .put("text", ai.text())
          .put("thinking", ai.thinking())
          .parts("calls", ai.toolExecutionRequests(), MessageCodec::writeCall)
          .put(METADATA, ai.attributes());
    } else if (message instanceof ToolExecutionResultMessage result) {
      fields
          .put(ROLE, "tool")
          .put("id", result.id())
          .put("name", result.toolName())
          .put("error", result.isError())
          .put(METADATA, result.attributes());
      Contents.write(fields, result.contents());
    } else if (message instanceof CustomMessage custom) {
      fields.put(ROLE, "custom").put(METADATA, custom.attributes());
    } else {
      throw new IllegalArgumentException(
          message.getClass().getName() + " is none of LangChain4j's messages; use a CustomMessage");
    }
    return fields.build();
  }

  @Override
  public ChatMessage decode(Attributes attributes) {
    FieldReader fields = new FieldReader(attributes);
    String role = fields.required(ROLE, String.class);
    Map<String, Object> metadata = fields.map(METADATA);
    return switch (role) {
      case "system" ->
          SystemMessage.builder().text(fields.text("text")).attributes(metadata).build();
      case "user" ->
          UserMessage.builder()
              .name(fields.text("name"))
              .contents(Contents.read(fields))
              .attributes(metadata)
              .build();
      case "assistant" ->
          AiMessage.builder()
              .text(fields.text("text"))
              .thinking(fields.text("thinking"))
              .toolExecutionRequests(fields.parts("calls", MessageCodec::readCall))
              .attributes(metadata)
              .build();
      case "tool" ->
          ToolExecutionResultMessage.builder()
              .id(fields.text("id"))
              .toolName(fields.text("name"))
              .isError(fields.value("error", Boolean.class))
              .contents(Contents.read(fields))
              .attributes(metadata)
              .build();
      case "custom" -> CustomMessage.from(metadata);
      default ->
          throw new IllegalArgumentException(
              "the role '" + role + "' is unknown; upgrade headway-langchain4j");
    };
  }

  private static FieldWriter writeCall(ToolExecutionRequest call) {
    return new FieldWriter()
        .put("id", call.id())
        .put("name", call.name())
        .put("arguments", call.arguments());
  }

  private static ToolExecutionRequest readCall(FieldReader call) {
    return ToolExecutionRequest.builder()
        .id(call.text("id"))
        .name(call.text("name"))
        .arguments(call.text("arguments"))
        .build();
  }
}
