package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Follows the objects that a function was given into the state that it returned. Such an object is
 * the same value wherever it turns up, and however many others look equal to it.
 */
final class GivenObjects {
  private final Aliases aliases;

  /** From a value of the next state to the known one that has the same object. */
  private final Map<Source, Source> origins = new HashMap<>();

  private final Set<Source> returned = new HashSet<>();
  private final Set<Source> holdsMoved = new HashSet<>();
  private final Map<Source, List<Place>> places = new HashMap<>();
  private final Set<Source> searched = new HashSet<>();

  /** The elements of the next state whose objects are new. */
  private final Set<Value> rebuilt = new TreeSet<>(ValueOrder::compare);

  /** The known elements whose objects were not returned, and that equal a rebuilt one. */
  private final Map<Value, List<Source>> lookAlikes = new TreeMap<>(ValueOrder::compare);

  GivenObjects(Place root, Source next, Aliases aliases) {
    this.aliases = aliases;
    places.put(root.source(), List.of(root));
    List<Source> known = root.source().maps().toList();
    IdentityHashMap<Object, List<Source>> byObject = new IdentityHashMap<>();
    for (Source source : known) {
      if (source.object() != null) {
        byObject.computeIfAbsent(source.object(), key -> new ArrayList<>()).add(source);
      }
    }
    for (Source source : next.maps().toList()) {
      // An object that the codec shares between places says nothing.
      List<Source> same = byObject.getOrDefault(source.object(), List.of());
      if (same.size() == 1) {
        origins.put(source, same.get(0));
        returned.add(same.get(0));
      } else if (source.isElement()) {
        rebuilt.add(source.value());
      }
    }
    for (Source source : known) {
      if (source.isElement() && !returned.contains(source) && rebuilt.contains(source.value())) {
        lookAlikes.computeIfAbsent(source.value(), key -> new ArrayList<>()).add(source);
      }
    }
    findMoved(root.source(), next);
  }

  /** Returns the known value that has the same object, or null. */
  @Nullable Source originOf(Source next) {
    return origins.get(next);
  }

  /** Returns where the object was stored: nowhere if it is new, and several if read as one. */
  List<Place> placesOf(Source next) {
    Source origin = origins.get(next);
    return origin == null ? List.of() : find(origin);
  }

  boolean wasReturned(Place place) {
    return returned.contains(place.source());
  }

  /** Returns whether the value is, or holds, an object from another place. */
  boolean holdsMoved(Source next) {
    return holdsMoved.contains(next);
  }

  /** Refuses the removal of an element if a rebuilt one could be either it or an equal one. */
  void checkRemoval(Place element) {
    List<Source> equal = lookAlikes.remove(element.known());
    if (equal != null && equal.size() > 1) {
      aliases.checkAlike(
          equal.stream()
              .filter(each -> !Identity.differs(each, element.source()))
              .flatMap(each -> find(each).stream())
              .toList());
    }
  }

  private List<Place> find(Source known) {
    Source parent = known.parent();
    if (parent != null && searched.add(parent)) {
      for (Place container : find(parent)) {
        for (Place part : aliases.parts(container)) {
          places.computeIfAbsent(part.source(), key -> new ArrayList<>()).add(part);
        }
      }
    }
    return places.getOrDefault(known, List.of());
  }

  private boolean findMoved(@Nullable Source known, Source next) {
    Source origin = origins.get(next);
    boolean moved = origin != null && !origin.equals(known);
    Source before = origin == null ? known : origin;
    if (next.value() instanceof Attributes) {
      for (Map.Entry<String, Source> field : next.fields().entrySet()) {
        moved |=
            findMoved(
                before == null ? null : before.fields().get(field.getKey()), field.getValue());
      }
    }
    List<Source> elements = before == null ? List.of() : before.elements();
    for (int i = 0; i < next.elements().size(); i++) {
      moved |= findMoved(i < elements.size() ? elements.get(i) : null, next.elements().get(i));
    }
    if (moved) {
      holdsMoved.add(next);
    }
    return moved;
  }
}
