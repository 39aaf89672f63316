package dev.headway.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.testing.Instances;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.memory.ChatMemory;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.store.memory.chat.ChatMemoryStore;
import dev.langchain4j.store.memory.chat.InMemoryChatMemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Two deployments, against two of LangChain4j's own memories on one store. */
class DifferentialTest {
  private static final MemoryKey KEY = new MemoryKey("ann", "default");

  private final LangChainKit kit = new LangChainKit();

  @Property(tries = 50, seed = "1")
  void theModelSeesWhatLangChain4jsOwnMemoryShows(
      @ForAll @IntRange(min = 1, max = 14) int size,
      @ForAll boolean sameSize,
      @ForAll boolean systemFirst,
      @ForAll long seed) {
    Random random = new Random(seed);
    ChatMemoryStore store = new InMemoryChatMemoryStore();
    List<ChatMemory> theirs = new ArrayList<>();
    List<ChatMemory> ours = new ArrayList<>();
    try (Instances instances = new Instances()) {
      for (int each : List.of(size, sameSize ? size : 1 + random.nextInt(14))) {
        theirs.add(
            MessageWindowChatMemory.builder()
                .chatMemoryStore(store)
                .maxMessages(each)
                .alwaysKeepSystemMessageFirst(systemFirst)
                .build());
        ours.add(
            HeadwayChatMemoryProvider.builder(instances.open())
                .maxMessages(each)
                .alwaysKeepSystemMessageFirst(systemFirst)
                .build()
                .get(KEY));
      }

      for (int step = 0; step < 40; step++) {
        int writer = random.nextInt(2);
        Consumer<ChatMemory> call = anyCall(random, theirs.get(writer).messages());
        call.accept(theirs.get(writer));
        call.accept(ours.get(writer));
        int reader = random.nextInt(2);
        assertThat(ours.get(reader).messages())
            .as("step " + step)
            .isEqualTo(theirs.get(reader).messages());
      }
    }
  }

  private Consumer<ChatMemory> anyCall(Random random, List<ChatMessage> window) {
    List<ChatMessage> messages =
        Stream.generate(() -> kit.any(random)).limit(1 + random.nextInt(4)).toList();
    int choice = random.nextInt(40);
    if (choice == 0) {
      return ChatMemory::clear;
    } else if (choice < 4) {
      List<ChatMessage> mixed =
          new ArrayList<>(window.subList(random.nextInt(window.size() + 1), window.size()));
      messages.stream()
          .skip(1)
          .forEach(message -> mixed.add(random.nextInt(mixed.size() + 1), message));
      return memory -> memory.set(mixed);
    } else if (choice < 10) {
      ChatMessage system = kit.system(choice == 4 ? "s1" : "s0");
      return memory -> memory.add(system);
    }
    return choice < 20 ? memory -> memory.add(messages) : memory -> memory.add(messages.get(0));
  }
}
