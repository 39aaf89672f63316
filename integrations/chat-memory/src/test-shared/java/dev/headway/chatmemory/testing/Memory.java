package dev.headway.chatmemory.testing;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.Transcripts;
import java.util.List;

/** A framework's memory as the shared tests use it. */
public interface Memory<M> {
  void add(MemoryKey key, List<M> messages);

  List<M> get(MemoryKey key);

  void clear(MemoryKey key);

  Transcripts<M> transcripts();
}
