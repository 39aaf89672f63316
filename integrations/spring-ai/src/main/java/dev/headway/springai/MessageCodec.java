package dev.headway.springai;

import dev.headway.chatmemory.FieldReader;
import dev.headway.chatmemory.FieldWriter;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.ai.chat.messages.AbstractMessage;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.content.Media;
import org.springframework.ai.content.MediaContent;
import org.springframework.util.MimeType;

/**
 * The stored form of messages. Its names are this library's, so a Spring AI upgrade changes none.
 */
enum MessageCodec implements Codec<Message> {
  INSTANCE;

  @Override
  public Attributes encode(Message message) {
    Map<String, Object> metadata = new HashMap<>(message.getMetadata());
    // Each message puts it there itself.
    metadata.remove(AbstractMessage.MESSAGE_TYPE);
    FieldWriter fields =
        new FieldWriter()
            .put("role", role(message))
            .put("text", message.getText())
            .put("metadata", metadata);
    if (message instanceof MediaContent content) {
      fields.parts("media", content.getMedia(), MessageCodec::writeMedia);
    }
    if (message instanceof AssistantMessage assistant) {
      fields.parts("calls", assistant.getToolCalls(), MessageCodec::writeCall);
    }
    if (message instanceof ToolResponseMessage tool) {
      fields.parts("results", tool.getResponses(), MessageCodec::writeResult);
    }
    return fields.build();
  }

  @Override
  public Message decode(Attributes attributes) {
    FieldReader fields = new FieldReader(attributes);
    String role = fields.required("role", String.class);
    Map<String, Object> metadata = fields.map("metadata");
    List<Media> media = fields.parts("media", MessageCodec::readMedia);
    return switch (role) {
      case "system" ->
          SystemMessage.builder()
              .text(fields.required("text", String.class))
              .metadata(metadata)
              .build();
      case "user" ->
          UserMessage.builder()
              .text(fields.required("text", String.class))
              .media(media)
              .metadata(metadata)
              .build();
      case "assistant" ->
          AssistantMessage.builder()
              .content(fields.text("text"))
              .properties(metadata)
              .toolCalls(fields.parts("calls", MessageCodec::readCall))
              .media(media)
              .build();
      case "tool" ->
          ToolResponseMessage.builder()
              .responses(fields.parts("results", MessageCodec::readResult))
              .metadata(metadata)
              .build();
      default ->
          throw new IllegalArgumentException(
              "the role '" + role + "' is unknown; upgrade headway-spring-ai");
    };
  }

  private static String role(Message message) {
    return switch (message.getMessageType()) {
      case SYSTEM -> "system";
      case USER -> "user";
      case ASSISTANT -> "assistant";
      case TOOL -> "tool";
    };
  }

  private static FieldWriter writeCall(AssistantMessage.ToolCall call) {
    return new FieldWriter()
        .put("id", call.id())
        .put("type", call.type())
        .put("name", call.name())
        .put("arguments", call.arguments());
  }

  @SuppressWarnings("NullAway") // Some models leave parts out, and they come back as they were.
  private static AssistantMessage.ToolCall readCall(FieldReader call) {
    return new AssistantMessage.ToolCall(
        call.text("id"), call.text("type"), call.text("name"), call.text("arguments"));
  }

  private static FieldWriter writeResult(ToolResponseMessage.ToolResponse result) {
    return new FieldWriter()
        .put("id", result.id())
        .put("name", result.name())
        .put("text", result.responseData());
  }

  @SuppressWarnings("NullAway") // As for a call.
  private static ToolResponseMessage.ToolResponse readResult(FieldReader result) {
    return new ToolResponseMessage.ToolResponse(
        result.text("id"), result.text("name"), result.text("text"));
  }

  private static FieldWriter writeMedia(Media media) {
    FieldWriter fields =
        new FieldWriter()
            .put("id", media.getId())
            .put("name", media.getName())
            .put("mimeType", media.getMimeType().toString());
    return media.getData() instanceof URL url
        ? fields.put("url", url.toExternalForm())
        : fields.put("data", media.getData());
  }

  private static Media readMedia(FieldReader fields) {
    Media.Builder media =
        Media.builder()
            .name(fields.required("name", String.class))
            .mimeType(MimeType.valueOf(fields.required("mimeType", String.class)));
    Optional.ofNullable(fields.text("id")).ifPresent(media::id);
    String url = fields.text("url");
    if (url != null) {
      try {
        return media.data(new URL(url)).build();
      } catch (MalformedURLException e) {
        throw new IllegalArgumentException(
            "this Java runtime has no handler for a medium's URL; use a URI", e);
      }
    }
    Object data = fields.required("data", Object.class);
    return (data instanceof byte[] bytes ? media.data(bytes) : media.data((String) data)).build();
  }
}
