package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a state that a codec rejects for holding one field under two names, as Jackson does for a
 * record with an alias. It hides the fewest fields that it can, and only those that are retired or
 * that provably repeat another.
 */
record BothNamesCodec<T>(Codec<T> codec) implements Codec<T> {
  /** Bounds the decodes that an unreadable state costs. */
  private static final int MAX_CANDIDATES = 64;

  /**
   * A field of all maps that have the same names.
   *
   * @param equal the other fields that have its value; none if it is retired
   */
  private record Candidate(Set<String> names, String name, List<String> equal) {}

  @Override
  public Attributes encode(T value) {
    return codec.encode(value);
  }

  @Override
  public Attributes upgrade(Attributes stored) {
    return codec.upgrade(stored);
  }

  @Override
  public FieldRules rules() {
    return codec.rules();
  }

  @Override
  public T decode(Attributes state) {
    try {
      return codec.decode(state);
    } catch (Exception rejected) {
      Attributes readable = codec instanceof RecordCodec ? null : readable(state);
      if (readable == null) {
        throw rejected;
      }
      return codec.decode(readable);
    }
  }

  private @Nullable Attributes readable(Attributes state) {
    Set<Candidate> hidden = new LinkedHashSet<>();
    DeclaredFields.rename(
        state,
        rules(),
        (rules, map, name) -> {
          Candidate candidate = candidate(rules, map, name);
          if (candidate != null && hidden.size() < MAX_CANDIDATES) {
            hidden.add(candidate);
          }
          return name;
        });
    if (hidden.isEmpty() || read(without(state, hidden, null, "")) == null) {
      return null;
    }
    for (Candidate candidate : new ArrayList<>(hidden)) {
      hidden.remove(candidate);
      if (read(without(state, hidden, null, "")) == null) {
        hidden.add(candidate);
      }
    }
    Attributes readable = without(state, hidden, null, "");
    Attributes result = read(readable);
    for (Candidate each : hidden) {
      if (!each.equal.isEmpty()
          && each.equal.stream()
              .map(other -> read(without(state, hidden, each, other)))
              .noneMatch(swapped -> ValueOrder.same(result, swapped))) {
        return null;
      }
    }
    return readable;
  }

  /** Hides the candidates; but for {@code swapped}, whose neighbour {@code other} is hidden. */
  private Attributes without(
      Attributes state, Set<Candidate> hidden, @Nullable Candidate swapped, String other) {
    return DeclaredFields.rename(
        state,
        rules(),
        (rules, map, name) -> {
          if (swapped != null
              && (name.equals(other) || name.equals(swapped.name))
              && swapped.equals(candidate(rules, map, swapped.name))) {
            return name.equals(other) ? null : name;
          }
          return hidden.contains(candidate(rules, map, name)) ? null : name;
        });
  }

  private static @Nullable Candidate candidate(FieldRules rules, Attributes map, String name) {
    if (map.size() > CheckedCodec.MAX_FIELDS) {
      return null;
    }
    Set<String> retired = rules.retired(map);
    if (retired.contains(name)) {
      return new Candidate(ValueOrder.names(map), name, List.of());
    }
    Value value = map.get(name);
    List<String> equal = new ArrayList<>();
    for (int i = 0; i < map.size() && map.name(i).compareTo(name) < 0; i++) {
      if (!retired.contains(map.name(i)) && ValueOrder.same(map.value(i), value)) {
        equal.add(map.name(i));
      }
    }
    return equal.isEmpty() ? null : new Candidate(ValueOrder.names(map), name, equal);
  }

  private @Nullable Attributes read(Attributes state) {
    return Place.readBack(codec, state);
  }
}
