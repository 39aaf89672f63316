package dev.headway.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.chatmemory.testing.MemoryFixture;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.memory.ChatMemory;
import java.util.List;
import org.junit.jupiter.api.Test;

class SetTest extends MemoryFixture<ChatMessage> {
  private final ChatMemory chat =
      HeadwayChatMemoryProvider.builder(instances.open()).maxMessages(6).build().get(ANN);

  SetTest() {
    super(new LangChainKit());
  }

  @Test
  void onlyWhatIsNewIsPosted() {
    List<ChatMessage> before =
        List.of(kit.user("q"), kit.call("c"), kit.result("c"), kit.assistant("a"));
    ChatMessage undone = ToolExecutionResultMessage.from("c", "weather", "undone");
    addEach(before);

    chat.setAsync(List.of(kit.user("q"), kit.call("c"), undone, kit.assistant("a"))).join();

    assertThat(memory.get(ANN))
        .containsExactly(kit.user("q"), kit.call("c"), undone, kit.assistant("a"));
    assertThat(transcript()).hasSize(5).containsAll(before).endsWith(undone);
  }

  @Test
  void aDropDoesNotBringBackWhatWasReplaced() {
    addEach(kit.turns(1, 3));
    chat.set(kit.user("summary"));
    addEach(kit.turns(4, 4));

    inbox.dropAfter(conversation().id(), 8);

    assertThat(chat.messages()).containsExactly(kit.user("summary"), kit.user("q4"));
  }

  @Test
  void itMayHaveMoreMessagesThanAPost() {
    ChatMemory large =
        HeadwayChatMemoryProvider.builder(instances.open()).maxMessages(150).build().get(ANN);

    large.set(kit.turns(1, 100));

    assertThat(large.messages()).isEqualTo(kit.turns(26, 100));
    assertThat(transcript()).isEqualTo(kit.turns(1, 100));
  }
}
