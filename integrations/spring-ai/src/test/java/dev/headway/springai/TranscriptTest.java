package dev.headway.springai;

import dev.headway.chatmemory.testing.TranscriptContract;
import org.springframework.ai.chat.messages.Message;

class TranscriptTest extends TranscriptContract<Message> {
  TranscriptTest() {
    super(new SpringKit());
  }
}
