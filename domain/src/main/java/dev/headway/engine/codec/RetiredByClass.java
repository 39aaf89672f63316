package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Retired;
import dev.headway.state.Value;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Honours {@link Retired} for a codec that does not, by the classes of the decoded objects. */
final class RetiredByClass {
  private final Aliases aliases = new Aliases();
  private final Set<String> allNames;

  private RetiredByClass(Source root) {
    allNames = root.maps().flatMap(map -> declared(map).stream()).collect(Collectors.toSet());
  }

  /** Returns the stored state without the retired fields. */
  static Attributes remove(Place root) {
    return (Attributes) new RetiredByClass(root.source()).without(root);
  }

  private Value without(Place place) {
    if (allNames.isEmpty() || !holdsAny(place.stored())) {
      return place.stored();
    }
    if (place.isMap()) {
      Attributes.Builder kept = Attributes.builder(place.storedFields().size());
      List<String> retired = declared(place.source());
      place.storedFields().forEach(kept::put);
      aliases
          .storedNames(place)
          .forEach((stored, name) -> kept.put(stored, without(place.field(stored, name))));
      return kept.build()
          .without(name -> retired.contains(name) && place.knownFields().get(name) == null);
    }
    IdentityHashMap<Value, Value> lean = new IdentityHashMap<>();
    aliases.parts(place).forEach(element -> lean.put(element.stored(), without(element)));
    return place.stored() instanceof Value.ListOf list
        ? new Value.ListOf(list.values().stream().map(e -> lean.getOrDefault(e, e)).toList())
        : place.stored();
  }

  private boolean holdsAny(Value value) {
    return value instanceof Attributes map
        ? map.toMap().entrySet().stream()
            .anyMatch(field -> allNames.contains(field.getKey()) || holdsAny(field.getValue()))
        : ValueOrder.elements(value).stream().anyMatch(this::holdsAny);
  }

  private static List<String> declared(Source source) {
    Class<?> type = source.type();
    Retired retired = type == null ? null : type.getAnnotation(Retired.class);
    return retired == null ? List.of() : List.of(retired.value());
  }
}
