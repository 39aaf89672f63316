package dev.headway.springai;

import dev.headway.chatmemory.testing.MemoryContract;
import org.springframework.ai.chat.messages.Message;

class MemoryTest extends MemoryContract<Message> {
  MemoryTest() {
    super(new SpringKit());
  }
}
