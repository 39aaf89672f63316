package dev.headway.chatmemory;

import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.Snapshot;
import dev.headway.errors.UnreadableStateException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * Which messages are in the window, as an attribute of the conversation. Every write of the head
 * pays for it, so it is one short text: {@code 1000;0;0;1;<digest>;1,982-1000}.
 *
 * @param last the conversation's last message when this was written
 * @param replaced its last message when the whole window was last set; 0 if it never was
 * @param checked the conversation's {@link Snapshot#lastChange} when the window was read; -1 if it
 *     had none
 * @param system the number of the window's first system message; 0 if there is none
 * @param digest of that message
 * @param numbers the window, in order
 */
record WindowMark(
    long last, long replaced, long checked, long system, String digest, List<Long> numbers) {
  static final WindowMark EMPTY = new WindowMark(0, 0, 0, 0, "", List.of());
  static final ConversationAttribute<String> ATTRIBUTE =
      ConversationAttribute.of("window", String.class, EMPTY.text());

  static <M> WindowMark of(
      Framework<M> framework, List<Numbered<M>> window, long last, long replaced, long checked) {
    List<Numbered<M>> posted = window.stream().map(each -> each.posted(last)).toList();
    Optional<Numbered<M>> system =
        posted.stream()
            .filter(each -> framework.role(each.message()) == Framework.Role.SYSTEM)
            .findFirst();
    return new WindowMark(
        last,
        replaced,
        checked,
        system.map(Numbered::number).orElse(0L),
        system.map(each -> digest(framework, each.message())).orElse(""),
        posted.stream().map(Numbered::number).toList());
  }

  static WindowMark of(Conversation conversation) {
    String[] parts = conversation.get(ATTRIBUTE).split(";", -1);
    try {
      return new WindowMark(
          Long.parseLong(parts[0]),
          Long.parseLong(parts[1]),
          Long.parseLong(parts[2]),
          Long.parseLong(parts[3]),
          parts[4],
          numbers(parts[5]));
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new UnreadableStateException(
          "conversation "
              + conversation.id()
              + ": other code has changed its attribute 'window'; restore it, or clear the memory",
          e);
    }
  }

  /**
   * Returns whether that message is the window's first system message, and its stored copy is known
   * to be as it was.
   */
  <M> boolean hasSystem(Framework<M> framework, M message, Snapshot<M> snapshot) {
    return snapshot.lastChange().equals(OptionalLong.of(checked))
        && digest.equals(digest(framework, message));
  }

  String text() {
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < numbers.size(); i++) {
      if (i + 1 == numbers.size() || numbers.get(i + 1) != numbers.get(i) + 1) {
        ranges.add(numbers.get(first) + (first == i ? "" : "-" + numbers.get(i)));
        first = i + 1;
      }
    }
    return last
        + ";"
        + replaced
        + ";"
        + checked
        + ";"
        + system
        + ";"
        + digest
        + ";"
        + String.join(",", ranges);
  }

  private static <M> String digest(Framework<M> framework, M message) {
    return Digests.of(framework.codec().encode(message));
  }

  private static List<Long> numbers(String ranges) {
    return Arrays.stream(ranges.split(",", -1))
        .filter(range -> !range.isEmpty())
        .map(range -> range.split("-", 2))
        .flatMapToLong(
            ends ->
                LongStream.rangeClosed(
                    Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])))
        .boxed()
        .toList();
  }
}
