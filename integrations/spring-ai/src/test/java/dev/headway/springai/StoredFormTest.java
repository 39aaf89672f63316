package dev.headway.springai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.chatmemory.testing.MemoryFixture;
import java.net.URI;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.MessageType;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.content.Media;
import org.springframework.util.MimeType;
import org.springframework.util.MimeTypeUtils;

class StoredFormTest extends MemoryFixture<Message> {
  StoredFormTest() {
    super(new SpringKit());
  }

  @Test
  void everyKindOfMessageComesBack() throws Exception {
    Map<String, Object> metadata =
        new HashMap<>(
            Map.of(
                "tokens",
                7L,
                "",
                0.5,
                "signatures",
                List.of(new byte[] {1}),
                "type",
                MessageType.TOOL));
    metadata.put("refusal", null);
    List<Media> media =
        List.of(
            Media.builder()
                .id("1")
                .mimeType(MimeTypeUtils.IMAGE_PNG)
                .data(new byte[] {1, 2})
                .build(),
            new Media(MimeType.valueOf("text/plain;charset=UTF-8"), URI.create("urn:text")),
            Media.builder().mimeType(MimeTypeUtils.IMAGE_GIF).data(new URL("file:/a.gif")).build());
    List<Message> messages =
        List.of(
            SystemMessage.builder().text("").metadata(metadata).build(),
            UserMessage.builder().text("half \ud83d").media(media).metadata(metadata).build(),
            AssistantMessage.builder()
                .media(media)
                .properties(metadata)
                .toolCalls(List.of(new AssistantMessage.ToolCall(null, "function", "f", "")))
                .build(),
            ToolResponseMessage.builder()
                .responses(List.of(new ToolResponseMessage.ToolResponse("", "f", null)))
                .metadata(metadata)
                .build());

    memory.add(ANN, messages);

    // Media and byte arrays have no equals of their own.
    assertThat(kit.memory(instances.open(), 6).get(ANN))
        .usingRecursiveComparison()
        .withEqualsForType((left, right) -> left.toString().equals(right.toString()), URL.class)
        .withEqualsForType(MimeType::equals, MimeType.class)
        .isEqualTo(messages);
  }

  @Test
  void theStoredFormAndTheIdNeverChange() {
    add(kit.user("q"));

    assertThat(conversation().id()).isEqualTo("memory-TrQExNcFsALJSRBFZTI8GrqW-0");
    assertThat(MessageCodec.INSTANCE.encode(kit.call("c")))
        .hasToString(
            "{calls=[{arguments=\"{}\", id=\"c\", name=\"weather\", type=\"function\"}], role=\"assistant\"}");
  }
}
