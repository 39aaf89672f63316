package dev.headway.chatmemory.testing;

import dev.headway.Headway;
import dev.headway.chatmemory.MemoryBuilder;
import dev.headway.conversations.ConversationOptions;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a framework's messages and memories for the shared tests. */
public interface Kit<M> {
  Memory<M> memory(Headway headway, Consumer<MemoryBuilder<M, ?>> settings);

  default Memory<M> memory(Headway headway, int maxMessages, ConversationOptions<M> options) {
    return memory(headway, builder -> builder.maxMessages(maxMessages).options(options));
  }

  default Memory<M> memory(Headway headway, int maxMessages) {
    return memory(headway, maxMessages, ConversationOptions.defaults());
  }

  M system(String text);

  M user(String text);

  M assistant(String text);

  M call(String... ids);

  M result(String id);

  /** Returns a message of a random kind. System messages repeat often. */
  default M any(Random random) {
    String text = "m" + random.nextInt(1000);
    return switch (random.nextInt(12)) {
      case 0 -> system("s" + random.nextInt(2));
      case 1, 2, 3 -> user(text);
      case 4, 5, 6 -> assistant(text);
      case 7 -> call(text);
      case 8 -> call(text, text + "b");
      default -> result(text);
    };
  }

  /** Returns a question and its answer for each number. */
  default List<M> turns(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .boxed()
        .flatMap(i -> Stream.of(user("q" + i), assistant("a" + i)))
        .toList();
  }
}
