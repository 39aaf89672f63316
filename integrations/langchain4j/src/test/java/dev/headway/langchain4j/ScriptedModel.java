package dev.headway.langchain4j;

import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Calls the weather tool twice when it is asked about the weather, and answers anything else. */
final class ScriptedModel implements ChatModel {
  final List<List<ChatMessage>> prompts = new CopyOnWriteArrayList<>();
  private final String answer;

  static final class Weather {
    @Tool
    String weather() {
      return "sun";
    }
  }

  ScriptedModel(String answer) {
    this.answer = answer;
  }

  @Override
  public ChatResponse doChat(ChatRequest request) {
    List<ChatMessage> messages = List.copyOf(request.messages());
    prompts.add(messages);
    boolean asksWeather =
        messages.get(messages.size() - 1) instanceof UserMessage user
            && user.singleText().startsWith("weather");
    return ChatResponse.builder()
        .aiMessage(
            asksWeather
                ? new LangChainKit().call("c" + prompts.size(), "d" + prompts.size())
                : AiMessage.from(answer))
        .build();
  }

  @Override
  public CompletableFuture<ChatResponse> doChatAsync(ChatRequest request) {
    return CompletableFuture.supplyAsync(() -> doChat(request));
  }

  /** Returns this model as one that streams from another thread. */
  StreamingChatModel streaming() {
    return new StreamingChatModel() {
      @Override
      public void doChat(ChatRequest request, StreamingChatResponseHandler handler) {
        var unused =
            ScriptedModel.this
                .doChatAsync(request)
                .thenAcceptAsync(
                    response -> {
                      if (response.aiMessage().text() != null) {
                        handler.onPartialResponse(answer.substring(0, 1));
                        handler.onPartialResponse(answer.substring(1));
                      }
                      handler.onCompleteResponse(response);
                    })
                .exceptionally(
                    error -> {
                      handler.onError(error);
                      return null;
                    });
      }
    };
  }
}
