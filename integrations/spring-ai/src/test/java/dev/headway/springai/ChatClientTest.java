package dev.headway.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.testing.Instances;
import dev.headway.errors.InvalidInputException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.Message;
import reactor.core.publisher.Flux;

class ChatClientTest {
  private final Instances instances = new Instances();
  private final Headway headway = instances.open();
  private final ScriptedModel model = new ScriptedModel("Lisbon");
  private final ThreadLocal<String> user = new InheritableThreadLocal<>();
  private final HeadwayChatMemory memory =
      HeadwayChatMemory.builder(headway).maxMessages(7).currentOwner(user::get).build();
  private final ChatClient client =
      ChatClient.builder(model)
          .defaultAdvisors(MessageChatMemoryAdvisor.builder(memory).build())
          .build();

  @AfterEach
  void close() {
    user.remove();
    instances.close();
  }

  @Test
  void theManualsExampleRuns() {
    HeadwayChatMemory memory = HeadwayChatMemory.builder(headway).build();
    ChatClient client =
        ChatClient.builder(model)
            .defaultAdvisors(MessageChatMemoryAdvisor.builder(memory).build())
            .build();
    headway.ensureTable();
    String answer =
        client.prompt("Where to?").advisors(memory.conversation("ann", "default")).call().content();

    assertThat(answer).isEqualTo("Lisbon");
    assertThat(texts(memory, "ann")).containsExactly("Where to?", "Lisbon");
  }

  /** An advisor inside the tool loop, which has the higher order, also stores calls and results. */
  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void theModelGetsTheSamePromptsAsWithSpringAisOwnMemory(boolean streamed, boolean inToolLoop) {
    List<List<Message>> theirs =
        prompts(
            MessageWindowChatMemory.builder().maxMessages(7).build(),
            advisors -> advisors.param(ChatMemory.CONVERSATION_ID, "id"),
            streamed,
            inToolLoop);
    List<List<Message>> ours =
        prompts(memory, memory.conversation("ann", "default"), streamed, inToolLoop);

    assertThat(ours).hasSize(12).isEqualTo(theirs);
    assertThat(texts(memory, "ann")).hasSize(inToolLoop ? 24 : 16);
  }

  @Test
  void theCurrentOwnerIsAskedForEachCall() {
    for (String owner : List.of("ann", "bob")) {
      user.set(owner);
      client
          .prompt(owner)
          .advisors(advisors -> advisors.param(ChatMemory.CONVERSATION_ID, "default"))
          .call()
          .content();
    }

    assertThat(texts(memory, "ann")).containsExactly("ann", "Lisbon");
    assertThat(texts(memory, "bob")).containsExactly("bob", "Lisbon");
  }

  @Test
  void aStreamKeepsTheOwnerOfTheThreadThatMadeIt() {
    user.set("ann");
    Flux<String> anns =
        client.prompt("ann").advisors(memory.conversation("default")).stream().content();
    user.set("bob");
    Flux<String> bobs =
        client.prompt("bob").advisors(memory.conversation("default")).stream().content();

    Flux.merge(anns, bobs).blockLast();

    assertThat(texts(memory, "ann")).containsExactly("ann", "Lisbon");
    assertThat(texts(memory, "bob")).containsExactly("bob", "Lisbon");
  }

  @Test
  void aStreamNeverTakesTheOwnerThatItsThreadHappensToHave() {
    HeadwayChatMemory stale = HeadwayChatMemory.builder(headway).currentOwner(() -> "bob").build();
    Flux<String> stream =
        ChatClient.create(model)
            .prompt("ann's secret")
            .advisors(MessageChatMemoryAdvisor.builder(stale).build())
            .advisors(advisors -> advisors.param(ChatMemory.CONVERSATION_ID, "default"))
            .stream()
            .content();

    assertThatThrownBy(stream::blockLast).hasStackTraceContaining("inside a Reactor pipeline");
    assertThat(model.prompts).isEmpty();
    assertThat(stale.transcripts().inbox("bob").recent().stream()).isEmpty();
  }

  @Test
  void aCallWithoutAnOwnerIsRefused() {
    assertThatThrownBy(() -> memory.get("default"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("named nobody");
    assertThatThrownBy(() -> HeadwayChatMemory.builder(headway).build().get("default"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("names no owner");
  }

  @Test
  void anIdThatThisMemoryHasNotMadeIsRefused() {
    user.set("bob");
    String altered = memory.conversationId("bob", "default").replace(":", ":AAAA");
    String anothers = HeadwayChatMemory.builder(headway).build().conversationId("ann", "default");

    for (String id : List.of(altered, anothers, "headway-owner:", "headway-owner:%")) {
      assertThatThrownBy(() -> memory.get(id))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("has not made");
    }
  }

  @Test
  void anIdThatHasGotOutShowsNoOwnerAndIsRefusedToAnother() {
    String anns = memory.conversationId("ann@example.org", "default");
    user.set("bob");

    assertThat(anns).doesNotContain("example");
    assertThatThrownBy(() -> memory.get(anns))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("another owner");
  }

  private static List<List<Message>> prompts(
      ChatMemory memory,
      Consumer<ChatClient.AdvisorSpec> conversation,
      boolean streamed,
      boolean inToolLoop) {
    ScriptedModel model = new ScriptedModel("Lisbon");
    MessageChatMemoryAdvisor.Builder advisor = MessageChatMemoryAdvisor.builder(memory);
    ChatClient client =
        ChatClient.builder(model)
            .defaultSystem("Be brief.")
            .defaultTools(new ScriptedModel.Weather())
            .defaultAdvisors((inToolLoop ? advisor.order(0) : advisor).build())
            .build();
    for (int turn = 0; turn < 8; turn++) {
      ChatClient.ChatClientRequestSpec request =
          client.prompt((turn % 2 == 0 ? "weather " : "where ") + turn).advisors(conversation);
      String answer =
          streamed
              ? request.stream().content().collect(Collectors.joining()).block()
              : request.call().content();
      assertThat(answer).isEqualTo("Lisbon");
    }
    return model.prompts;
  }

  private static List<String> texts(HeadwayChatMemory memory, String owner) {
    return Instances.transcript(memory.transcripts(), new MemoryKey(owner, "default")).stream()
        .map(Message::getText)
        .toList();
  }
}
