package dev.headway.langchain4j;

import dev.headway.chatmemory.testing.TranscriptContract;
import dev.langchain4j.data.message.ChatMessage;

class TranscriptTest extends TranscriptContract<ChatMessage> {
  TranscriptTest() {
    super(new LangChainKit());
  }
}
