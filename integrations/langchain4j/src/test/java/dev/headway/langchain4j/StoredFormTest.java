package dev.headway.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.chatmemory.testing.MemoryFixture;
import dev.headway.errors.InvalidInputException;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.audio.Audio;
import dev.langchain4j.data.image.Image;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.AudioContent;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.CustomMessage;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.PdfFileContent;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.data.message.VideoContent;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StoredFormTest extends MemoryFixture<ChatMessage> {
  StoredFormTest() {
    super(new LangChainKit());
  }

  @Test
  void everyKindOfMessageComesBack() {
    Map<String, Object> attributes =
        Map.of(
            "tokens", 7L, "", Double.NaN, "nested", Map.of("ids", Set.of(1)), "at", Instant.EPOCH);
    List<Content> contents =
        List.of(
            TextContent.from(""),
            new ImageContent(Image.builder().url("urn:image").revisedPrompt("a cat").build()),
            new ImageContent("AAAA", "image/png", ImageContent.DetailLevel.LOW),
            new AudioContent(
                Audio.builder().binaryData(new byte[] {1}).mimeType("audio/wav").build()),
            new VideoContent("urn:video"),
            new PdfFileContent("AAAA", "application/pdf"));
    List<ChatMessage> messages =
        List.of(
            SystemMessage.builder().text("s").attributes(attributes).build(),
            UserMessage.builder().name("Ann").contents(contents).attributes(attributes).build(),
            AiMessage.builder()
                .thinking("half \ud83d")
                .toolExecutionRequests(List.of(ToolExecutionRequest.builder().name("f").build()))
                .attributes(attributes)
                .build(),
            ToolExecutionResultMessage.builder()
                .toolName("f")
                .contents(contents)
                .isError(false)
                .attributes(attributes)
                .build(),
            CustomMessage.from(attributes),
            AiMessage.from(""));

    memory.add(ANN, messages);

    List<ChatMessage> read = kit.memory(instances.open(), 6).get(ANN);
    assertThat(read).isEqualTo(messages);
    assertThat(((UserMessage) read.get(1)).contents().subList(1, 3))
        .map(image -> ((ImageContent) image).detailLevelSpecified())
        .containsExactly(false, true);
  }

  @Test
  void aMessageOfAnUnknownClassIsRefused() {
    assertThatThrownBy(() -> add(() -> null))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("use a CustomMessage");
  }

  @Test
  void theStoredFormAndTheIdNeverChange() {
    add(kit.user("q"));

    assertThat(conversation().id()).isEqualTo("memory-NLJRdl0hI1OtgCEF3bcIoV7x-0");
    assertThat(MessageCodec.INSTANCE.encode(kit.call("c")))
        .hasToString(
            "{calls=[{arguments=\"{}\", id=\"c\", name=\"weather\"}], role=\"assistant\"}");
  }
}
