package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What tells one value from another: its class or the name of its type, and its declared id fields.
 */
final class Identity {
  /** Where the record codec and Jackson store the name of a value's type. */
  static final List<String> TYPE_FIELDS = List.of(SealedShape.DISCRIMINATOR, "@class", "@c");

  private Identity() {}

  /** Returns the type's name and the id fields, or null if the value has no id. */
  static @Nullable Attributes of(Source source) {
    if (!(source.value() instanceof Attributes fields)) {
      return null;
    }
    Set<String> ids = source.ids();
    if (ids.stream().map(fields::get).allMatch(id -> id == null || id instanceof Value.Null)) {
      return null;
    }
    return fields.without(name -> !ids.contains(name) && !TYPE_FIELDS.contains(name));
  }

  /** Returns whether the two are known to be different values, rather than one that was edited. */
  static boolean differs(Source one, Source other) {
    Value left = one.value();
    Value right = other.value();
    if (!(left instanceof Attributes a && right instanceof Attributes b)) {
      return ValueOrder.isCollection(left) != ValueOrder.isCollection(right)
          || left instanceof Attributes
          || right instanceof Attributes;
    }
    Attributes leftId = of(one);
    Attributes rightId = of(other);
    return (one.type() != null && other.type() != null && !sameClass(one, other))
        || TYPE_FIELDS.stream().anyMatch(name -> !Objects.equals(a.get(name), b.get(name)))
        || (leftId != null && rightId != null && !ValueOrder.same(leftId, rightId));
  }

  /**
   * Returns the key by which an element is found in both lists: its id, or its whole value if it
   * has no id or shares it with another element.
   */
  static Function<Source, Value> keys(List<Source> before, List<Source> after) {
    Set<Value> shared = new TreeSet<>(ValueOrder::compare);
    for (List<Source> list : List.of(before, after)) {
      Set<Value> seen = new TreeSet<>(ValueOrder::compare);
      for (Source element : list) {
        Attributes id = of(element);
        if (id != null && !seen.add(id)) {
          shared.add(id);
        }
      }
    }
    return element -> {
      Attributes id = of(element);
      return id == null || shared.contains(id) ? element.value() : Attributes.EMPTY.with("@id", id);
    };
  }

  static boolean sameClass(Source one, Source other) {
    return one.type() != null && one.type().equals(other.type());
  }
}
