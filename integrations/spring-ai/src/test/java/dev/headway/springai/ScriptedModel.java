package dev.headway.springai;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.annotation.Tool;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Calls the weather tool twice when it is asked about the weather, and answers anything else. */
final class ScriptedModel implements ChatModel {
  final List<List<Message>> prompts = new CopyOnWriteArrayList<>();
  private final String answer;

  static final class Weather {
    @Tool(description = "Tells the weather")
    String weather() {
      return "sun";
    }
  }

  ScriptedModel(String answer) {
    this.answer = answer;
  }

  @Override
  public ChatOptions getOptions() {
    return ToolCallingChatOptions.builder().build();
  }

  @Override
  public ChatResponse call(Prompt prompt) {
    List<Message> messages = List.copyOf(prompt.getInstructions());
    prompts.add(messages);
    Message last = messages.get(messages.size() - 1);
    return last.getText().startsWith("weather")
        ? response(new SpringKit().call("c" + prompts.size(), "d" + prompts.size()))
        : text(answer);
  }

  @Override
  public Flux<ChatResponse> stream(Prompt prompt) {
    return Flux.defer(
            () -> {
              ChatResponse whole = call(prompt);
              return whole.hasToolCalls()
                  ? Flux.just(whole)
                  : Flux.just(text(answer.substring(0, 1)), text(answer.substring(1)));
            })
        .publishOn(Schedulers.parallel());
  }

  /** Its metadata is like that of a real provider. */
  private static ChatResponse text(String text) {
    Map<String, Object> metadata =
        Map.of(
            "id",
            "chatcmpl-" + "x".repeat(29),
            "role",
            "ASSISTANT",
            "index",
            0,
            "finishReason",
            "STOP",
            "refusal",
            "",
            "annotations",
            List.of());
    return response(AssistantMessage.builder().content(text).properties(metadata).build());
  }

  private static ChatResponse response(AssistantMessage message) {
    return new ChatResponse(List.of(new Generation(message)));
  }
}
