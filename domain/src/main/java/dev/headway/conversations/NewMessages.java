package dev.headway.conversations;

import dev.headway.errors.InvalidInputException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Messages that are posted together: all of them, with consecutive numbers, or none.
 *
 * <pre>{@code
 * inbox.postAll("c1", NewMessages.of(List.of(toolCall, toolResult)).expectingLast(7));
 * }</pre>
 *
 * @param messages 1 to {@link #MAX} of them, in order
 * @param times one for each message; or none, if they are posted now
 * @param expectedLast the number that the conversation's last message must have
 * @param <M> the messages' type
 */
public record NewMessages<M>(List<M> messages, List<Instant> times, OptionalLong expectedLast) {
  /** The most messages of one post. */
  public static final int MAX = 90;

  /** Copies and checks the lists. */
  public NewMessages {
    check(
        !messages.isEmpty() && messages.size() <= MAX,
        "a post has 1 to " + MAX + " messages, not " + messages.size());
    check(
        times.isEmpty() || times.size() == messages.size(),
        "there are " + times.size() + " times for " + messages.size() + " messages");
    check(
        Stream.concat(messages.stream(), times.stream()).allMatch(Objects::nonNull),
        "a message or a time is null");
    check(expectedLast.orElse(0) >= 0, "the last number is 0 or more");
    messages = List.copyOf(messages);
    times = List.copyOf(times);
  }

  /** Returns these messages, to be posted now and after whichever is the last. */
  public static <M> NewMessages<M> of(List<M> messages) {
    return new NewMessages<>(messages, List.of(), OptionalLong.empty());
  }

  /** Returns a copy for an import: each message keeps its original time, to the millisecond. */
  public NewMessages<M> withTimes(List<Instant> original) {
    return new NewMessages<>(messages, original, expectedLast);
  }

  /**
   * Returns a copy that fails with {@link LastMessageMismatchException} unless the last message has
   * that number; 0 stands for none.
   */
  public NewMessages<M> expectingLast(long number) {
    return new NewMessages<>(messages, times, OptionalLong.of(number));
  }

  private static void check(boolean sound, String problem) {
    if (!sound) {
      throw new InvalidInputException("NewMessages: " + problem, null);
    }
  }
}
