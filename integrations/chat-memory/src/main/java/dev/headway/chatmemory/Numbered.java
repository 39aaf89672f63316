package dev.headway.chatmemory;

import static java.util.Objects.requireNonNull;

import dev.headway.conversations.Posted;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A message of a window.
 *
 * @param number in its conversation. One that is still to be posted counts back from its post's
 *     last message, which has 0
 * @param finished false while it is being streamed: it holds its place, and the model does not see
 *     it
 */
record Numbered<M>(long number, M message, boolean finished) {
  /** Returns a stored message; empty if it is erased. */
  static <M> Optional<Numbered<M>> of(Posted<M> posted) {
    return posted
        .message()
        .map(message -> new Numbered<>(posted.number(), message, posted.finished()));
  }

  /** Returns the messages of one post. */
  static <M> List<Numbered<M>> unposted(List<M> messages) {
    return IntStream.range(0, messages.size())
        .mapToObj(i -> new Numbered<>(i + 1L - messages.size(), messages.get(i), true))
        .toList();
  }

  static <M> List<M> messages(List<Numbered<M>> numbered) {
    return numbered.stream().map(Numbered::message).toList();
  }

  /** Returns these very messages with their numbers, which are among the two lists. */
  static <M> List<Numbered<M>> find(
      List<M> messages, List<Numbered<M>> old, List<Numbered<M>> added) {
    IdentityHashMap<M, Numbered<M>> known = new IdentityHashMap<>();
    old.forEach(each -> known.put(each.message, each));
    added.forEach(each -> known.put(each.message, each));
    return messages.stream()
        .map(
            message ->
                requireNonNull(
                    known.get(message),
                    "the framework's memory has copied a message; use a supported version of it"))
        .toList();
  }

  /** Returns this with its number, once its post has ended with the number {@code last}. */
  Numbered<M> posted(long last) {
    return number > 0 ? this : new Numbered<>(last + number, message, finished);
  }
}
