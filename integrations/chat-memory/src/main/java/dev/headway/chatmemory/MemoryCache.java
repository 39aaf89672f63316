package dev.headway.chatmemory;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What saves requests for the memories that were used last. It may be stale: no read is answered
 * from a cached window, and a write that starts from one is conditional.
 */
final class MemoryCache<M> {
  static final long MAX_BYTES = 16 << 20;

  /**
   * What is known of one memory.
   *
   * @param generation all before this one have ended
   * @param window its outline
   * @param repeated the system message that the caller has last given again
   * @param asked the conversation in which a turn is under way
   */
  record Entry<M>(
      long generation, @Nullable Window<M> window, @Nullable M repeated, @Nullable String asked) {
    Entry<M> inGeneration(long next) {
      return new Entry<>(next, null, null, asked);
    }

    Entry<M> withWindow(@Nullable Window<M> outline) {
      return new Entry<>(generation, outline, repeated, asked);
    }

    Entry<M> withRepeated(@Nullable M system) {
      return new Entry<>(generation, window, system, asked);
    }

    Entry<M> withAsked(@Nullable String id) {
      return new Entry<>(generation, window, repeated, id);
    }
  }

  private record Sized<M>(Entry<M> entry, long bytes) {}

  private final Function<M, String> text;
  private final Map<MemoryKey, Sized<M>> entries = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  MemoryCache(Function<M, String> text) {
    this.text = text;
  }

  synchronized Entry<M> get(MemoryKey key) {
    Sized<M> sized = entries.get(key);
    return sized == null ? new Entry<>(0, null, null, null) : sized.entry;
  }

  synchronized void update(MemoryKey key, UnaryOperator<Entry<M>> change) {
    Entry<M> entry = change.apply(get(key));
    Sized<M> sized = new Sized<>(entry, estimate(key, entry));
    Sized<M> before = entries.put(key, sized);
    bytes += sized.bytes - (before == null ? 0 : before.bytes);
    for (Iterator<Sized<M>> oldest = entries.values().iterator();
        bytes > MAX_BYTES;
        oldest.remove()) {
      bytes -= oldest.next().bytes;
    }
  }

  private long estimate(MemoryKey key, Entry<M> entry) {
    Stream<M> messages =
        Stream.concat(
            Stream.ofNullable(entry.repeated),
            Stream.ofNullable(entry.window)
                .flatMap(window -> window.messages().stream())
                .map(Numbered::message));
    return 512
        + 2L * (key.owner().length() + key.id().length())
        + messages.mapToLong(message -> 256 + 2L * text.apply(message).length()).sum();
  }
}
