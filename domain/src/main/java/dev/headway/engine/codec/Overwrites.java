package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds what looks like an edit, but is a move: the old value turns up elsewhere, or the new one
 * came from elsewhere, as when two addresses are swapped. Unknown fields would then pass to another
 * value, so the write is refused.
 */
final class Overwrites {
  private record Edit(Place place, Value next, boolean identified) {}

  private final Map<String, Edit> edits = new LinkedHashMap<>();
  private final Map<Value, Map<String, Place>> left = new TreeMap<>(ValueOrder::compare);
  private final Set<Value> arrived = new TreeSet<>(ValueOrder::compare);

  /**
   * Notes a value that a new object replaces. One without an id that changes no text is surely an
   * edit: counters and amounts take each other's values by chance.
   */
  void edit(Place place, Attributes next) {
    if (Identity.of(place.source()) != null) {
      edits.put(place.path(), new Edit(place, next, true));
      remove(place);
      return;
    }
    boolean changesText =
        next.toMap().entrySet().stream()
            .anyMatch(
                field ->
                    field.getValue() instanceof Value.Text
                        && !field.getValue().equals(place.knownFields().get(field.getKey())));
    if (changesText && !place.source().isElement()) {
      edits.put(place.path(), new Edit(place, next, false));
      remove(place);
      add(next);
    }
  }

  void remove(Place place) {
    left.computeIfAbsent(place.known(), key -> new LinkedHashMap<>()).put(place.path(), place);
  }

  void add(Value value) {
    arrived.add(value);
  }

  void checkNoneIsAMove(Aliases aliases) {
    Set<String> checked = new HashSet<>();
    for (Edit edit : edits.values()) {
      List<Place> involved = new ArrayList<>(left.getOrDefault(edit.next, Map.of()).values());
      involved.removeIf(other -> Identity.differs(other.source(), edit.place.source()));
      if (!involved.isEmpty() || (!edit.identified && arrived.contains(edit.place.known()))) {
        involved.add(edit.place);
      }
      for (Place place : involved) {
        if (checked.add(place.path()) && aliases.hasUnknown(place)) {
          throw Moves.unclear(place);
        }
      }
    }
  }
}
