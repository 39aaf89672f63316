package dev.headway.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.Headway;
import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.testing.Instances;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Posted;
import dev.headway.errors.InvalidInputException;
import dev.headway.paging.Page;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.memory.chat.ChatMemoryProvider;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.TokenStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AiServicesTest {
  private static final MemoryKey ANN = new MemoryKey("ann", "default");

  interface Agent {
    String call(@MemoryId Object key, @dev.langchain4j.service.UserMessage String text);

    TokenStream stream(@MemoryId Object key, @dev.langchain4j.service.UserMessage String text);

    CompletableFuture<String> async(
        @MemoryId Object key, @dev.langchain4j.service.UserMessage String text);
  }

  private final Instances instances = new Instances();
  private final Headway headway = instances.open();
  private final ScriptedModel model = new ScriptedModel("Lisbon");
  private final HeadwayChatMemoryProvider memories =
      HeadwayChatMemoryProvider.builder(headway).maxMessages(7).build();

  @AfterEach
  void close() {
    instances.close();
  }

  @Test
  void theManualsExamplesRun() {
    HeadwayChatMemoryProvider memory = HeadwayChatMemoryProvider.builder(headway).build();
    Assistant assistant =
        AiServices.builder(Assistant.class).chatModel(model).chatMemoryProvider(memory).build();
    headway.ensureTable();
    String answer = assistant.chat(new MemoryKey("ann", "default"), "Where to?");

    Inbox<ChatMessage> inbox = memory.transcripts().inbox("ann");
    Conversation latest = inbox.recent().page(20).items().get(0);
    MemoryKey key = memory.transcripts().keyOf(latest).orElseThrow();
    Page<Posted<ChatMessage>> transcript = inbox.messages(latest.id()).page(50);

    assertThat(answer).isEqualTo("Lisbon");
    assertThat(key).isEqualTo(ANN);
    assertThat(transcript.items()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"call", "stream", "async"})
  void theModelGetsTheSamePromptsAsWithLangChain4jsOwnMemory(String method) {
    List<List<ChatMessage>> theirs =
        prompts(id -> MessageWindowChatMemory.withMaxMessages(7), method);

    assertThat(prompts(memories, method)).hasSize(12).isEqualTo(theirs);
    List<ChatMessage> transcript = Instances.transcript(memories.transcripts(), ANN);
    assertThat(transcript).hasSize(30).filteredOn(SystemMessage.class::isInstance).hasSize(2);
  }

  @Test
  void oneServiceKeepsTwoOwnersApart() {
    Agent agent = agent(model, memories, () -> "Be brief.");
    streamed(agent.stream(ANN, "ann"));
    streamed(agent.stream(new MemoryKey("bob", "default"), "bob"));

    assertThat(model.prompts.get(1))
        .containsExactly(SystemMessage.from("Be brief."), UserMessage.from("bob"));
  }

  @Test
  void anIdWithoutAnOwnerIsRefused() {
    Agent agent = agent(model, memories, () -> "Be brief.");

    assertThatThrownBy(() -> agent.call("default", "q"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("@MemoryId MemoryKey");
    assertThat(model.prompts).isEmpty();
  }

  @Test
  void theSystemMessageOutlivesItsRetention() {
    ConversationOptions<ChatMessage> options =
        ConversationOptions.<ChatMessage>defaults().keepFor(Duration.ofDays(10));
    Agent agent =
        agent(
            model,
            HeadwayChatMemoryProvider.builder(headway).options(options).build(),
            () -> "Be brief.");
    for (int turn = 0; turn < 4; turn++) {
      agent.call(ANN, "weather " + turn);
      instances.pass(Duration.ofDays(6));
    }

    assertThat(model.prompts)
        .hasSize(8)
        .allMatch(prompt -> prompt.contains(SystemMessage.from("Be brief.")));
    assertThat(model.prompts.get(7))
        .contains(UserMessage.from("weather 2"))
        .doesNotContain(UserMessage.from("weather 1"));
  }

  private static List<List<ChatMessage>> prompts(ChatMemoryProvider memories, String method) {
    ScriptedModel model = new ScriptedModel("Lisbon");
    Agent agent = agent(model, memories, () -> model.prompts.size() < 6 ? "Be brief." : "Be kind.");
    for (int turn = 0; turn < 8; turn++) {
      String question = (turn % 2 == 0 ? "weather " : "where ") + turn;
      String answer =
          switch (method) {
            case "call" -> agent.call(ANN, question);
            case "stream" -> streamed(agent.stream(ANN, question));
            default -> agent.async(ANN, question).join();
          };
      assertThat(answer).isEqualTo("Lisbon");
    }
    return model.prompts;
  }

  private static Agent agent(
      ScriptedModel model, ChatMemoryProvider memories, Supplier<String> system) {
    return AiServices.builder(Agent.class)
        .chatModel(model)
        .streamingChatModel(model.streaming())
        .systemMessageProvider(id -> system.get())
        .tools(new ScriptedModel.Weather())
        .chatMemoryProvider(memories)
        .build();
  }

  private static String streamed(TokenStream stream) {
    CompletableFuture<String> answer = new CompletableFuture<>();
    StringBuilder text = new StringBuilder();
    stream
        .onPartialResponse(text::append)
        .onCompleteResponse(response -> answer.complete(text.toString()))
        .onError(answer::completeExceptionally)
        .start();
    return answer.orTimeout(30, TimeUnit.SECONDS).join();
  }
}
