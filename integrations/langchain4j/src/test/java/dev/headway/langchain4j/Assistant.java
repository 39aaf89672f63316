package dev.headway.langchain4j;

import dev.headway.chatmemory.MemoryKey;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.UserMessage;

interface Assistant {
  String chat(@MemoryId MemoryKey key, @UserMessage String text);
}
