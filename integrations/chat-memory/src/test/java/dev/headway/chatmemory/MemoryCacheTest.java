package dev.headway.chatmemory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryCacheTest {
  @Test
  void theLeastRecentlyUsedMemoriesLeave() {
    MemoryCache<String> cache = new MemoryCache<>(text -> text);
    String system = "s".repeat((int) MemoryCache.MAX_BYTES / 20);
    MemoryKey busy = new MemoryKey("ann", "busy");
    cache.update(busy, entry -> entry.inGeneration(7));

    for (int i = 0; i < 100; i++) {
      cache.update(new MemoryKey("ann", "id" + i), entry -> entry.withRepeated(system));
      assertThat(cache.get(busy).generation()).isEqualTo(7);
    }

    assertThat(
            IntStream.range(0, 100)
                .filter(i -> cache.get(new MemoryKey("ann", "id" + i)).repeated() != null))
        .containsExactly(91, 92, 93, 94, 95, 96, 97, 98, 99);
  }
}
