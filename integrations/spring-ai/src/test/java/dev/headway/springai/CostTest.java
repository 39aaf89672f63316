package dev.headway.springai;

import dev.headway.Headway;
import dev.headway.chatmemory.testing.CostContract;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.messages.Message;

class CostTest extends CostContract<Message> {
  CostTest() {
    super(new SpringKit());
  }

  @Override
  protected Runnable client(Headway headway) {
    HeadwayChatMemory memory = HeadwayChatMemory.builder(headway).build();
    ChatClient client =
        ChatClient.builder(new ScriptedModel(ANSWER))
            .defaultAdvisors(MessageChatMemoryAdvisor.builder(memory).build())
            .build();
    return () ->
        client
            .prompt(QUESTION)
            .advisors(memory.conversation(KEY.owner(), KEY.id()))
            .call()
            .content();
  }
}
