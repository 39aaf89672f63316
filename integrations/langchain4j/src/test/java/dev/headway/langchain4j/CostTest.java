package dev.headway.langchain4j;

import dev.headway.Headway;
import dev.headway.chatmemory.testing.CostContract;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.service.AiServices;

class CostTest extends CostContract<ChatMessage> {
  CostTest() {
    super(new LangChainKit());
  }

  @Override
  protected Runnable client(Headway headway) {
    Assistant assistant =
        AiServices.builder(Assistant.class)
            .chatModel(new ScriptedModel(ANSWER))
            .systemMessageProvider(id -> SYSTEM)
            .chatMemoryProvider(HeadwayChatMemoryProvider.builder(headway).build())
            .build();
    return () -> assistant.chat(KEY, QUESTION);
  }
}
