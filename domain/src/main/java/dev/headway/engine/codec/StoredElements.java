package dev.headway.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The stored elements of a list or a set, each beside what the codec makes of it. Positions alone
 * do not say that, since a codec may sort elements, drop some, or read several as one.
 *
 * @param read in stored order
 * @param unread the elements that the codec drops
 */
record StoredElements(List<Place> read, List<Value> unread) {

  /** Pairs the elements, or refuses if unknown fields depend on a pairing that cannot be found. */
  static StoredElements of(Place list) {
    List<Value> stored = ValueOrder.elements(list.stored());
    List<Value> known = ValueOrder.elements(list.known());
    if (stored.size() == known.size() && keepsOrder(list, stored, known)) {
      return byPosition(list, stored, known);
    }
    Set<String> knownPaths = paths(list.known());
    List<Value> stripped = stored.stream().map(element -> only(knownPaths, "", element)).toList();
    if (inOrder(stripped).equals(inOrder(known))) {
      return byPosition(list, stored, stripped);
    }
    NavigableSet<Value> candidates = new TreeSet<>(ValueOrder::compare);
    candidates.addAll(known);
    Function<Value, Source> sources = sources(list);
    StoredElements elements = new StoredElements(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < stored.size(); i++) {
      List<Value> matches = matches(list, stored.get(i), candidates);
      if (matches != null && matches.isEmpty()) {
        elements.unread.add(stored.get(i));
      } else if (matches != null) {
        elements.read.add(list.element(i, stored.get(i), sources.apply(matches.get(0))));
      } else if (knownPaths.containsAll(paths(list.stored()))) {
        // The codec writes other values each time, as one that encrypts does, but knows each field.
        return byPosition(list, known, known);
      } else {
        throw FieldException.refusal(
            list.path(),
            "its stored elements have fields that this type lacks, and cannot be matched with the"
                + " decoded ones. Add those fields to the type, or retire them");
      }
    }
    return elements;
  }

  private static StoredElements byPosition(Place list, List<Value> stored, List<Value> known) {
    Function<Value, Source> sources = sources(list);
    return new StoredElements(
        IntStream.range(0, stored.size())
            .mapToObj(i -> list.element(i, stored.get(i), sources.apply(known.get(i))))
            .toList(),
        List.of());
  }

  /** Hands out the known elements by value: equal ones in order, and the last again and again. */
  private static Function<Value, Source> sources(Place list) {
    Map<Value, Deque<Source>> byValue = new TreeMap<>(ValueOrder::compare);
    for (Source element : list.source().elements()) {
      byValue.computeIfAbsent(element.value(), key -> new ArrayDeque<>()).add(element);
    }
    return known -> {
      Deque<Source> equal = requireNonNull(byValue.get(known));
      return equal.size() > 1 ? equal.remove() : equal.element();
    };
  }

  private static boolean keepsOrder(Place list, List<Value> stored, List<Value> known) {
    if (allAgree(stored, known, true)) {
      return true;
    }
    List<Value> reversed =
        list.stored() instanceof Value.ListOf ? list.probeElements(reversed(stored)) : null;
    return reversed != null && reversed(reversed).equals(known);
  }

  /** Returns the one known element for {@code stored}; none if it is dropped; null if unclear. */
  private static @Nullable List<Value> matches(
      Place list, Value stored, NavigableSet<Value> known) {
    if (known.contains(stored)) {
      return List.of(requireNonNull(known.ceiling(stored)));
    }
    List<Value> alone = list.probeElements(List.of(stored));
    if (alone != null && alone.size() <= 1 && known.containsAll(alone)) {
      return alone;
    }
    List<Value> agreeing = known.stream().filter(each -> agree(stored, each, false)).toList();
    return agreeing.size() == 1 ? agreeing : null;
  }

  /**
   * Returns whether the two are the same in the fields that both have.
   *
   * @param complete whether each known field must be stored too
   */
  private static boolean agree(Value stored, Value known, boolean complete) {
    if (stored instanceof Attributes left && known instanceof Attributes right) {
      for (int i = 0; i < right.size(); i++) {
        Value field = left.get(right.name(i));
        if (field == null ? complete : !agree(field, right.value(i), complete)) {
          return false;
        }
      }
      return true;
    }
    return (ValueOrder.isCollection(stored) && ValueOrder.isCollection(known))
        ? allAgree(ValueOrder.elements(stored), ValueOrder.elements(known), complete)
        : ValueOrder.same(stored, known);
  }

  private static boolean allAgree(List<Value> stored, List<Value> known, boolean complete) {
    return stored.size() == known.size()
        && IntStream.range(0, stored.size())
            .allMatch(i -> agree(stored.get(i), known.get(i), complete));
  }

  /** Returns the paths of all fields in the value, without list positions. */
  private static Set<String> paths(Value value) {
    Set<String> paths = new HashSet<>();
    ValueOrder.elements(value).forEach(element -> paths.addAll(paths(element)));
    if (value instanceof Attributes fields) {
      fields.forEach(
          (name, field) -> {
            paths.add(name);
            paths(field).forEach(inner -> paths.add(Place.pathOf(name, inner)));
          });
    }
    return paths;
  }

  /** Returns the value without the fields whose paths are not among {@code paths}. */
  private static Value only(Set<String> paths, String path, Value value) {
    if (value instanceof Attributes fields) {
      Attributes.Builder kept = Attributes.builder(fields.size());
      fields.forEach(
          (name, field) -> {
            String inner = Place.pathOf(path, name);
            if (paths.contains(inner)) {
              kept.put(name, only(paths, inner, field));
            }
          });
      return kept.build();
    }
    return value instanceof Value.ListOf list
        ? new Value.ListOf(
            list.values().stream().map(element -> only(paths, path, element)).toList())
        : value;
  }

  private static List<Value> inOrder(List<Value> values) {
    return values.stream().sorted(ValueOrder::compare).toList();
  }

  private static List<Value> reversed(List<Value> values) {
    List<Value> reversed = new ArrayList<>(values);
    Collections.reverse(reversed);
    return reversed;
  }
}
