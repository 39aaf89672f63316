package dev.headway.springai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.chatmemory.MemoryKey;
import dev.headway.chatmemory.testing.Instances;
import dev.headway.chatmemory.testing.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.springframework.ai.chat.memory.ChatMemoryRepository;
import org.springframework.ai.chat.memory.InMemoryChatMemoryRepository;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.Message;

/** Two deployments, against two of Spring AI's own memories on one repository. */
class DifferentialTest {
  private static final MemoryKey KEY = new MemoryKey("ann", "default");

  private final SpringKit kit = new SpringKit();

  @Property(tries = 50, seed = "1")
  void theModelSeesWhatSpringAisOwnMemoryShows(
      @ForAll @IntRange(min = 1, max = 14) int size, @ForAll boolean sameSize, @ForAll long seed) {
    Random random = new Random(seed);
    List<Integer> sizes = List.of(size, sameSize ? size : 1 + random.nextInt(14));
    ChatMemoryRepository repository = new InMemoryChatMemoryRepository();
    List<MessageWindowChatMemory> theirs =
        sizes.stream()
            .map(
                each ->
                    MessageWindowChatMemory.builder()
                        .chatMemoryRepository(repository)
                        .maxMessages(each)
                        .build())
            .toList();
    try (Instances instances = new Instances()) {
      List<Memory<Message>> ours =
          sizes.stream().map(each -> kit.memory(instances.open(), each)).toList();
      List<Message> transcript = new ArrayList<>();
      ours.get(0).transcripts().findOrStart(KEY, "");

      for (int step = 0; step < 40; step++) {
        int writer = random.nextInt(2);
        if (random.nextInt(40) == 0) {
          theirs.get(writer).clear("id");
          ours.get(writer).clear(KEY);
          transcript.clear();
        } else {
          List<Message> messages =
              Stream.generate(() -> kit.any(random))
                  .limit(random.nextBoolean() ? 1 : 1 + random.nextInt(4))
                  .toList();
          theirs.get(writer).add("id", messages);
          ours.get(writer).add(KEY, messages);
          transcript.addAll(messages);
        }
        int reader = random.nextInt(2);
        assertThat(ours.get(reader).get(KEY))
            .as("step " + step)
            .isEqualTo(theirs.get(reader).get("id"));
      }
      assertThat(Instances.transcript(ours.get(0).transcripts(), KEY)).isEqualTo(transcript);
    }
  }
}
