package dev.headway.langchain4j;

import dev.headway.chatmemory.testing.MemoryContract;
import dev.langchain4j.data.message.ChatMessage;

class MemoryTest extends MemoryContract<ChatMessage> {
  MemoryTest() {
    super(new LangChainKit());
  }
}
