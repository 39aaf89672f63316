package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds what looks like the edit of a field or a map's value, but is a move: the old value turns up
 * elsewhere, or the new one came from elsewhere, as when two addresses are swapped. Unknown fields
 * would then pass to another value, so the write is refused.
 */
final class Overwrites {
  private record Edit(Place place, Value next) {}

  private final Map<String, Edit> edits = new LinkedHashMap<>();
  private final Map<Value, List<Place>> left = new TreeMap<>(ValueOrder::compare);
  private final Set<Value> arrived = new TreeSet<>(ValueOrder::compare);

  boolean isEmpty() {
    return edits.isEmpty();
  }

  /**
   * Notes the change of a value without an id. One that changes no text is surely an edit: counters
   * and amounts take each other's values by chance.
   */
  void edit(Place place, Attributes next) {
    boolean changesText =
        next.toMap().entrySet().stream()
            .anyMatch(
                field ->
                    field.getValue() instanceof Value.Text
                        && !field.getValue().equals(place.knownFields().get(field.getKey())));
    if (changesText && Identity.of(place.known(), place.rules()) == null) {
      edits.put(place.path(), new Edit(place, next));
      remove(place);
      add(next);
    }
  }

  void remove(Place place) {
    left.computeIfAbsent(place.known(), key -> new ArrayList<>()).add(place);
  }

  void add(Value value) {
    arrived.add(value);
  }

  void checkNoneIsAMove(Aliases aliases) {
    for (Edit edit : edits.values()) {
      List<Place> involved = new ArrayList<>(left.getOrDefault(edit.next, List.of()));
      if (!involved.isEmpty() || arrived.contains(edit.place.known())) {
        involved.add(edit.place);
      }
      for (Place place : involved) {
        if (aliases.hasUnknown(place)) {
          throw Moves.unclear(place);
        }
      }
    }
  }
}
