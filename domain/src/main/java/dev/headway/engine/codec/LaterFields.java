package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Adds to an earlier state the unknown fields that only the current state has. They go to the same
 * value and no other: the one with that field name, map key or id, or the only equal element.
 */
final class LaterFields {
  private final Aliases aliases = new Aliases();

  private LaterFields() {}

  static Attributes add(Place earlier, Place current) {
    Attributes merged = (Attributes) new LaterFields().merge(earlier, current);
    IllegalArgumentException failure = ReadBack.failure(earlier, earlier.storedFields(), merged);
    if (failure != null) {
      throw failure;
    }
    return merged;
  }

  private Value merge(Place earlier, Place current) {
    if (current.stored().equals(current.known())
        || current.stored().equals(earlier.stored())
        || Identity.differs(earlier.source(), current.source())) {
      return earlier.stored();
    }
    if (earlier.isMap() && current.isMap()) {
      return mergeFields(earlier, current);
    }
    return earlier.stored() instanceof Value.ListOf list
            && earlier.isCollection()
            && current.isCollection()
        ? mergeElements(list, earlier, current)
        : earlier.stored();
  }

  private Attributes mergeFields(Place earlier, Place current) {
    Map<String, Value> merged = new TreeMap<>(earlier.storedFields().toMap());
    Map<String, String> currentNames = new HashMap<>();
    aliases.storedNames(current).forEach((storedName, name) -> currentNames.put(name, storedName));
    aliases
        .storedNames(earlier)
        .forEach(
            (storedName, name) -> {
              String currentName = currentNames.get(name);
              if (currentName != null) {
                merged.put(
                    storedName,
                    merge(earlier.field(storedName, name), current.field(currentName, name)));
              }
            });
    Set<String> unknown = new HashSet<>(current.unwrittenNames());
    for (String name : current.knownFields().toMap().keySet()) {
      aliases
          .of(current, name, earlier.knownFields().get(name))
          .forEach(alias -> unknown.remove(alias.name()));
    }
    current
        .storedFields()
        .forEach(
            (name, value) -> {
              if (unknown.contains(name)
                  && !(value instanceof Value.Null)
                  && earlier.knownFields().get(name) == null) {
                merged.putIfAbsent(name, value);
              }
            });
    return Attributes.of(merged);
  }

  private Value mergeElements(Value.ListOf stored, Place earlier, Place current) {
    Function<Source, Value> key =
        Identity.keys(earlier.source().elements(), current.source().elements());
    Map<Value, List<Place>> now = byKey(current, key);
    Map<Value, Value> replacements = new TreeMap<>(ValueOrder::compare);
    byKey(earlier, key)
        .forEach(
            (same, then) -> {
              List<Place> later = now.getOrDefault(same, List.of());
              if (then.size() == 1 && later.size() == 1) {
                replacements.put(then.get(0).stored(), merge(then.get(0), later.get(0)));
              }
            });
    return new Value.ListOf(
        stored.values().stream()
            .map(element -> replacements.getOrDefault(element, element))
            .toList());
  }

  private static Map<Value, List<Place>> byKey(Place list, Function<Source, Value> key) {
    Map<Value, List<Place>> places = new TreeMap<>(ValueOrder::compare);
    for (Place element : StoredElements.of(list).read()) {
      places.computeIfAbsent(key.apply(element.source()), unused -> new ArrayList<>()).add(element);
    }
    return places;
  }
}
