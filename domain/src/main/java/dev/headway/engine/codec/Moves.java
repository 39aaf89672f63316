package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values with unknown fields that one write takes out of their places, and the values that it
 * puts into new ones. A value that only moved keeps its unknown fields. Where a removal and an
 * addition might also be an edit, the write is refused.
 */
final class Moves {
  /**
   * Where a value left or arrived.
   *
   * @param container the path of its list or map
   * @param key its field name or map key; null in a list
   * @param nested whether it is only part of a value that left or arrived
   */
  record Position(String container, @Nullable String key, boolean nested) {}

  private record Removed(Place place, Position position, boolean identified) {}

  private final Map<String, Removed> removed = new LinkedHashMap<>();
  private final Map<Value, List<Removed>> byValue = new TreeMap<>(ValueOrder::compare);
  private final Map<Value, List<Removed>> byId = new TreeMap<>(ValueOrder::compare);
  private final Set<String> moved = new HashSet<>();

  /** The elements that are new in each list. */
  private final Map<String, List<Value>> added = new HashMap<>();

  /** The removed values that have no unknown fields, by path. */
  private final Map<String, Value> removedPlain = new HashMap<>();

  boolean isEmpty() {
    return removed.isEmpty();
  }

  /** Notes a removed value that has unknown fields. */
  void remove(Place place, Position position, boolean identified) {
    Removed value = new Removed(place, position, identified);
    if (removed.putIfAbsent(place.path(), value) == null) {
      byValue.computeIfAbsent(place.known(), key -> new ArrayList<>()).add(value);
      Attributes id = Identity.of(place.known(), place.rules());
      if (identified && id != null) {
        byId.computeIfAbsent(id, key -> new ArrayList<>()).add(value);
      }
    }
  }

  /** Notes a removed value that has no unknown fields. */
  void removePlain(Place place) {
    removedPlain.put(place.path(), place.known());
  }

  /** Notes an element that is new in a list. */
  void add(String list, Value element) {
    added.computeIfAbsent(list, key -> new ArrayList<>()).add(element);
  }

  /** Returns the place that {@code value} moved from, or null if it is new. */
  @Nullable Place origin(Value value, FieldRules rules, Position arrival) {
    Attributes id = Identity.of(value, rules);
    List<Removed> matches =
        byValue
            .getOrDefault(value, id == null ? List.of() : byId.getOrDefault(id, List.of()))
            .stream()
            .filter(each -> !(each.position.nested && arrival.nested))
            .filter(
                each ->
                    each.place.rules().equals(rules)
                        || names(each.place.known()).equals(names(value)))
            .toList();
    if (matches.isEmpty()) {
      return null;
    }
    Removed match =
        matches.stream()
            .filter(each -> !moved.contains(each.place.path()))
            .findFirst()
            .orElseThrow(() -> unclear(matches.get(0).place));
    String key = match.position.key;
    boolean otherKey = key != null && arrival.key != null && !key.equals(arrival.key);
    boolean certain =
        ValueOrder.same(match.place.known(), value)
            ? match.identified || !otherKey
            : match.place.rules().equals(rules);
    if (!certain
        || matches.stream().anyMatch(each -> !each.place.stored().equals(match.place.stored()))) {
      throw unclear(match.place);
    }
    moved.add(match.place.path());
    return match.place;
  }

  /** Refuses if a removed element without an id might live on, edited, as an added one. */
  void checkNoneWasEdited() {
    Map<Value, Integer> movable = new TreeMap<>(ValueOrder::compare);
    removedPlain.values().forEach(value -> movable.merge(value, 1, Integer::sum));
    // An edit may be in the same list, or in another whose elements have the same fields.
    Map<Object, List<Value>> suspects = new HashMap<>();
    added.forEach(
        (list, elements) -> {
          for (Value element : elements) {
            if (movable.merge(element, -1, Integer::sum) < 0) {
              suspects.computeIfAbsent(list, key -> new ArrayList<>()).add(element);
              suspects.computeIfAbsent(names(element), key -> new ArrayList<>()).add(element);
            }
          }
        });
    for (Removed each : removed.values()) {
      Place place = each.place;
      boolean followed =
          each.identified
              || each.position.key != null
              || each.position.nested
              || moved.contains(place.path());
      if (!followed
          && Stream.of(each.position.container, names(place.known()))
              .flatMap(key -> suspects.getOrDefault(key, List.of()).stream())
              .anyMatch(element -> !Identity.differs(place.known(), element, place.rules()))) {
        throw unclear(place);
      }
    }
  }

  static IllegalArgumentException unclear(Place place) {
    List<String> names = place.isMap() ? place.unwrittenNames() : List.of();
    return FieldException.refusal(
        place.path(),
        "it holds stored data that this type does not know"
            + (names.isEmpty() ? "" : " " + names)
            + ", and it is unclear which value that belongs to after this write. Declare an id field"
            + " with @Id or Codecs.identifying, add or retire the unknown fields, or remove and add"
            + " in separate writes");
  }

  private static Set<String> names(Value value) {
    return value instanceof Attributes fields ? fields.toMap().keySet() : Set.of();
  }
}
