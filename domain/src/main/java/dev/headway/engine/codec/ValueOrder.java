package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A total order of values, in which numbers that differ only in scale are the same. */
public final class ValueOrder {
  private ValueOrder() {}

  /** Returns whether two values are equal but for the scale of their numbers. */
  public static boolean same(@Nullable Value left, @Nullable Value right) {
    return (left == null || right == null)
        ? Objects.equals(left, right)
        : compare(left, right) == 0;
  }

  /** Sets are stored in this order, and digests depend on it, so it must never change. */
  static int compare(Value left, Value right) {
    if (left instanceof Value.Text a && right instanceof Value.Text b) {
      return a.value().compareTo(b.value());
    } else if (left instanceof Value.Num a && right instanceof Value.Num b) {
      return a.value().compareTo(b.value());
    } else if (left instanceof Value.Bool a && right instanceof Value.Bool b) {
      return Boolean.compare(a.value(), b.value());
    } else if (left instanceof Value.Bytes a && right instanceof Value.Bytes b) {
      return Arrays.compare(a.value(), b.value());
    } else if (left instanceof Attributes a && right instanceof Attributes b) {
      return compareFields(a, b);
    } else if (left.getClass() == right.getClass()) {
      return compareElements(elements(left), elements(right));
    }
    return left.getClass().getSimpleName().compareTo(right.getClass().getSimpleName());
  }

  static boolean isCollection(@Nullable Value value) {
    return value instanceof Value.ListOf || value instanceof Value.SetOf;
  }

  /** Returns the elements of a list or a set; any other value has none. */
  static List<Value> elements(Value value) {
    if (value instanceof Value.ListOf list) {
      return list.values();
    }
    return value instanceof Value.SetOf set ? List.copyOf(set.values()) : List.of();
  }

  /** Returns the names of a map's fields; any other value has none. */
  static Set<String> names(Value value) {
    return value instanceof Attributes fields ? fields.toMap().keySet() : Set.of();
  }

  /** Returns the value with every list sorted, for a comparison in which any may be a set. */
  static Value sorted(Value value) {
    if (value instanceof Attributes map) {
      Attributes.Builder sorted = Attributes.builder(map.size());
      map.forEach((name, field) -> sorted.put(name, sorted(field)));
      return sorted.build();
    }
    return value instanceof Value.ListOf list
        ? new Value.ListOf(
            list.values().stream().map(ValueOrder::sorted).sorted(ValueOrder::compare).toList())
        : value;
  }

  private static int compareFields(Attributes left, Attributes right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      int order = left.name(i).compareTo(right.name(i));
      order = order != 0 ? order : compare(left.value(i), right.value(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  private static int compareElements(List<Value> left, List<Value> right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      int order = compare(left.get(i), right.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }
}
