package dev.headway.internal.encoding;

import dev.headway.internal.scalars.Utf8;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What turns one state into another, by top-level attribute.
 *
 * @param set the attributes that are new or have another value
 * @param removed the names of the attributes that are gone
 */
public record Delta(Attributes set, List<String> removed) {
  /** Copies the names. */
  public Delta {
    removed = List.copyOf(removed);
  }

  /** Returns the change from {@code before} to {@code after}. */
  public static Delta between(Attributes before, Attributes after) {
    Attributes.Builder set = Attributes.builder(1);
    List<String> removed = new ArrayList<>();
    after.forEach(
        (name, value) -> {
          if (!value.equals(before.get(name))) {
            set.put(name, value);
          }
        });
    before.forEach(
        (name, value) -> {
          if (after.get(name) == null) {
            removed.add(name);
          }
        });
    return new Delta(set.build(), removed);
  }

  /** Returns {@code before} with this change made. */
  public Attributes applyTo(Attributes before) {
    Map<String, Value> after = new TreeMap<>(before.toMap());
    removed.forEach(after::remove);
    set.forEach(after::put);
    return Attributes.of(after);
  }

  /** Returns the size of the change, counted like {@link Value#bytes()}. */
  public long bytes() {
    long bytes = set.bytes();
    for (String name : removed) {
      bytes += 1 + Utf8.length(name);
    }
    return bytes;
  }
}
