package dev.headway.examples.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.port.Slice;
import dev.headway.state.Attributes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Items in the order of a text key, as a sorted key-value store has them. */
final class Items<V> {
  final NavigableMap<String, V> byKey =
      new TreeMap<>(Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned));

  /** Returns a slice from key {@code first} to {@code last}, with keys as positions. */
  Slice<V, Attributes> slice(String first, String last, @Nullable Attributes after, int limit) {
    return slice(byKey, first, last, after == null ? null : after.text("key"), limit)
        .map(item -> item, Items::position);
  }

  /** Returns a slice of any sorted map, descending if {@code first} is the greater. */
  static <K, V> Slice<V, K> slice(
      NavigableMap<K, V> all, K first, K last, @Nullable K after, int limit) {
    NavigableMap<K, V> range =
        (all.comparator().compare(first, last) > 0 ? all.descendingMap() : all)
            .subMap(first, true, last, true);
    List<Map.Entry<K, V>> found =
        (after == null ? range : range.tailMap(after, false))
            .entrySet().stream().limit(limit + 1L).toList();
    return new Slice<>(
        found.stream().limit(limit).map(Map.Entry::getValue).toList(),
        found.size() > limit ? found.get(limit - 1).getKey() : null);
  }

  static Attributes position(String key) {
    return Attributes.builder(1).put("key", key).build();
  }
}
