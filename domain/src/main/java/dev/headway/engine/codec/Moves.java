package dev.headway.engine.codec;

import static dev.headway.engine.codec.ValueOrder.names;
import static java.util.Objects.requireNonNull;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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

  /** The values that are new in their places. */
  private final Map<Source, Position> added = new LinkedHashMap<>();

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
      Attributes id = Identity.of(place.source());
      if (identified && id != null) {
        byId.computeIfAbsent(id, key -> new ArrayList<>()).add(value);
      }
    }
  }

  /** Notes a removed value that has no unknown fields. */
  void removePlain(Place place) {
    removedPlain.put(place.path(), place.known());
  }

  /** Notes a value that is new in its place, and came from no other. */
  void add(Source value, Position position) {
    added.putIfAbsent(value, position);
  }

  /** Returns the place that {@code next} moved from, or null if it is new. */
  @Nullable Place origin(Source next, Position arrival) {
    Value value = next.value();
    Attributes id = Identity.of(next);
    List<Removed> matches =
        byValue
            .getOrDefault(value, id == null ? List.of() : byId.getOrDefault(id, List.of()))
            .stream()
            .filter(each -> !(each.position.nested && arrival.nested))
            .filter(each -> !Identity.differs(each.place.source(), next))
            .filter(
                each ->
                    sameType(each.place, next) || names(each.place.known()).equals(names(value)))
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
            : sameType(match.place, next);
    if (!certain
        || matches.stream().anyMatch(each -> !each.place.stored().equals(match.place.stored()))) {
      throw unclear(match.place);
    }
    moved.add(match.place.path());
    return match.place;
  }

  /** Refuses if a removed value without an id might live on, edited, as an added one. */
  void checkNoneWasEdited(Source before) {
    Map<Value, Integer> movable = new TreeMap<>(ValueOrder::compare);
    removedPlain.values().forEach(value -> movable.merge(value, 1, Integer::sum));
    Set<Value> known = new TreeSet<>(ValueOrder::compare);
    before.maps().forEach(map -> known.add(map.value()));
    // An edit may be in the same list, or wherever values have the same class or fields.
    Map<Object, List<Source>> suspects = new HashMap<>();
    added.forEach(
        (value, position) -> {
          boolean inList = position.key == null && !position.nested;
          if (inList
              ? movable.merge(value.value(), -1, Integer::sum) < 0
              : value.value() instanceof Attributes && !known.contains(value.value())) {
            kinds(value, position)
                .forEach(
                    kind -> suspects.computeIfAbsent(kind, key -> new ArrayList<>()).add(value));
          }
        });
    for (Removed each : removed.values()) {
      if (!each.identified
          && !each.position.nested
          && !moved.contains(each.place.path())
          && kinds(each.place.source(), each.position)
              .flatMap(kind -> suspects.getOrDefault(kind, List.of()).stream())
              .anyMatch(value -> mayBeEditOf(each, value))) {
        throw unclear(each.place);
      }
    }
  }

  private static Stream<Object> kinds(Source value, Position position) {
    Class<?> type = value.type();
    Stream<Object> kind =
        Stream.of(type == null ? names(value.value()) : type, names(value.value()));
    return position.key == null && !position.nested
        ? Stream.concat(kind, Stream.of(position.container))
        : kind;
  }

  /**
   * A map's key identifies its value, so a value that leaves or arrives under a key is another one,
   * unless the two share the key or some text.
   */
  private boolean mayBeEditOf(Removed gone, Source value) {
    Source old = gone.place.source();
    if (Identity.differs(old, value)) {
      return false;
    }
    if (!old.isMapValue() && !value.isMapValue()) {
      return true;
    }
    String key = gone.position.key;
    return (key != null && key.equals(requireNonNull(added.get(value)).key))
        || old.fields().entrySet().stream()
            .anyMatch(
                field ->
                    field.getValue().value() instanceof Value.Text text
                        && !Identity.TYPE_FIELDS.contains(field.getKey())
                        && text.equals(((Attributes) value.value()).get(field.getKey())));
  }

  private static boolean sameType(Place place, Source next) {
    return Identity.sameClass(place.source(), next) || place.source().rules().equals(next.rules());
  }

  static IllegalArgumentException unclear(Place place) {
    List<String> names = place.isMap() ? place.unwrittenNames() : List.of();
    return FieldException.refusal(
        place.path(),
        "it holds stored data that this type does not know"
            + (names.isEmpty() ? "" : " " + names)
            + ", and it is unclear which value that belongs to after this write. "
            + (Identity.of(place.source()) == null
                ? "Declare an id field with @Id or Codecs.identifying"
                : "Its id does not tell it from another value. Pass on the objects that the function is given")
            + ", add or retire the unknown fields, or remove and add in separate writes");
  }
}
