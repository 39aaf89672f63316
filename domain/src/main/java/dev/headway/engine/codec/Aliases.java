package dev.headway.engine.codec;

import static java.util.Objects.requireNonNull;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells unknown fields from aliases: stored fields that the codec reads, but writes under another
 * name. A codec does not say which it has, so this stores values under the name and sees whether
 * they come out. An instance serves one write, and asks once for all maps that have the same names.
 */
final class Aliases {
  /**
   * A stored field that the codec reads into another.
   *
   * @param verbatim whether the value is taken as it is, so that it can be written back there
   */
  record Alias(String name, boolean verbatim) {}

  private final Map<List<Object>, List<Alias>> found = new HashMap<>();

  /**
   * Returns the stored aliases of the field {@code name}.
   *
   * @param sample another value that the field can have
   */
  List<Alias> of(Place parent, String name, @Nullable Value sample) {
    List<String> unwritten = parent.unwrittenNames();
    if (unwritten.isEmpty()) {
      return List.of();
    }
    List<Object> question =
        List.of(
            name,
            unwritten,
            parent.knownFields().toMap().keySet(),
            parent.path().chars().filter(c -> c == '.' || c == '[').count(),
            parent.path().isEmpty(),
            String.valueOf(parent.knownFields().get(SealedShape.DISCRIMINATOR)),
            sample == null);
    return found.computeIfAbsent(question, unused -> find(parent, unwritten, name, sample));
  }

  /** Returns whether the stored value holds anything that the codec would not write back. */
  boolean hasUnknown(Place place) {
    if (ValueOrder.same(place.stored(), place.known())) {
      return false;
    }
    if (place.isCollection()) {
      StoredElements elements = StoredElements.of(place);
      return !elements.unread().isEmpty() || elements.read().stream().anyMatch(this::hasUnknown);
    }
    if (!place.isMap()) {
      return !(place.stored() instanceof Value.Null);
    }
    Map<String, String> read = storedNames(place);
    return place.storedFields().toMap().entrySet().stream()
        .filter(field -> !(field.getValue() instanceof Value.Null))
        .map(Map.Entry::getKey)
        .filter(name -> !Identity.TYPE_FIELDS.contains(name))
        .anyMatch(name -> !read.containsKey(name) || hasUnknown(place.field(name, read.get(name))));
  }

  /** Refuses unless it makes no difference to unknown fields which of these values is meant. */
  void checkAlike(List<Place> places) {
    if (places.stream().anyMatch(each -> !ValueOrder.same(each.stored(), places.get(0).stored()))) {
      for (Place place : places) {
        if (hasUnknown(place)) {
          throw Moves.unclear(place);
        }
      }
    }
  }

  /** Returns the stored fields or elements that the codec reads. */
  List<Place> parts(Place place) {
    if (place.isMap()) {
      return storedNames(place).entrySet().stream()
          .map(names -> place.field(names.getKey(), names.getValue()))
          .toList();
    }
    return place.isCollection() ? StoredElements.of(place).read() : List.of();
  }

  /** Returns whether a field that the item lacks could be stored under another name. */
  boolean mayHave(Place parent, String name) {
    if (!of(parent, name, null).isEmpty()) {
      return true;
    }
    // An alias that holds the default shows only if the codec takes some other value.
    Value known = requireNonNull(parent.knownFields().get(name));
    Value other = varied(known);
    return parent.unwrittenNames().stream()
            .anyMatch(each -> sameContent(known, parent.storedFields().get(each)))
        && (other == null
            || !other.equals(parent.probeField(parent.knownFields().with(name, other), name)));
  }

  /** Returns the stored names that the codec reads, each with the name that it writes. */
  Map<String, String> storedNames(Place parent) {
    Map<String, String> names = new TreeMap<>();
    for (String name : parent.knownFields().toMap().keySet()) {
      if (parent.storedFields().get(name) != null) {
        names.put(name, name);
      } else {
        of(parent, name, null).forEach(alias -> names.put(alias.name(), name));
      }
    }
    return names;
  }

  private static List<Alias> find(
      Place parent, List<String> unwritten, String name, @Nullable Value sample) {
    Value known = parent.knownFields().get(name);
    Attributes others = parent.knownFields().with(name, null);
    Value fallback = parent.probeField(others, name);
    // The field's default would come out whatever name it is stored under.
    List<Value> samples =
        Stream.of(known, sample, varied(known))
            .filter(value -> value != null && !ValueOrder.same(value, fallback))
            .limit(2)
            .toList();
    List<Alias> aliases = new ArrayList<>();
    for (String candidate : unwritten) {
      Function<Value, @Nullable Value> through =
          value ->
              parent.probe().apply(others.with(candidate, value)) instanceof Attributes read
                      && read.get(candidate) == null
                  ? read.get(name)
                  : null;
      boolean read =
          Stream.concat(
                  samples.stream(), Stream.of(requireNonNull(parent.storedFields().get(candidate))))
              .map(through)
              .anyMatch(result -> result != null && !sameContent(result, fallback));
      // A default that differs each time, such as a random id, says nothing about the candidate.
      boolean verbatim =
          read && samples.stream().anyMatch(value -> sameContent(value, through.apply(value)));
      if (verbatim
          || (read
              && ValueOrder.same(fallback, parent.probeField(others, name))
              && stable(parent, name))) {
        aliases.add(new Alias(candidate, verbatim));
      }
    }
    return aliases;
  }

  private static boolean stable(Place parent, String name) {
    return ValueOrder.same(
        parent.knownFields().get(name), parent.probeField(parent.storedFields(), name));
  }

  private static boolean sameContent(Value left, @Nullable Value right) {
    return right != null && ValueOrder.same(ValueOrder.sorted(left), ValueOrder.sorted(right));
  }

  private static @Nullable Value varied(@Nullable Value value) {
    if (value instanceof Value.Num number) {
      return Value.Num.of(number.value().signum() == 0 ? 1 : 0);
    } else if (value instanceof Value.Bool bool) {
      return new Value.Bool(!bool.value());
    }
    return value instanceof Value.Text text ? new Value.Text(text.value() + "x") : null;
  }
}
