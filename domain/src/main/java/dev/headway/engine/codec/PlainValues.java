package dev.headway.engine.codec;

import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts between values and the plain Java objects that JSON libraries work with. */
public final class PlainValues {
  private PlainValues() {}

  /**
   * Returns the attributes for a map.
   *
   * @param source what the map was made from, which shows the lists that stand for sets
   */
  public static Attributes fromMap(Map<?, ?> map, @Nullable Object source) {
    return fields(map, source, 1, new SizeBudget());
  }

  /** Returns the plain form, in which numbers are {@link BigDecimal}s and sets are lists. */
  public static Map<String, @Nullable Object> toMap(Attributes attributes) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    attributes.forEach((name, value) -> map.put(name, plain(value)));
    return map;
  }

  private static Attributes fields(
      Map<?, ?> map, @Nullable Object source, int depth, SizeBudget budget) {
    budget.spendContainer(map.size());
    Attributes.Builder attributes = Attributes.builder(map.size());
    Function<String, @Nullable Object> sources = SourceObjects.partsOf(source);
    map.forEach(
        (key, field) -> {
          String name = String.valueOf(key);
          budget.spend(name.length());
          boolean container = field instanceof Map || field instanceof Collection;
          try {
            attributes.put(
                name, value(field, container ? sources.apply(name) : null, depth + 1, budget));
          } catch (RuntimeException e) {
            throw FieldException.at(name, e);
          }
        });
    return attributes.build();
  }

  private static Value value(
      @Nullable Object plain, @Nullable Object source, int depth, SizeBudget budget) {
    if (plain == null) {
      return Value.Null.INSTANCE;
    } else if (depth <= Value.MAX_DEPTH && plain instanceof Collection<?> list) {
      return elements(list, source, depth, budget);
    } else if (depth <= Value.MAX_DEPTH && plain instanceof Map<?, ?> map) {
      return fields(map, source, depth, budget);
    }
    return Scalars.counted(plain, budget, () -> scalar(plain));
  }

  private static Value scalar(Object plain) {
    if (plain instanceof CharSequence || plain instanceof Character) {
      return new Value.Text(plain.toString());
    } else if (plain instanceof Number number) {
      return new Value.Num(number instanceof BigDecimal exact ? exact : Scalars.finite(number));
    } else if (plain instanceof Boolean bool) {
      return new Value.Bool(bool);
    } else if (plain instanceof byte[] bytes) {
      return new Value.Bytes(bytes);
    }
    throw new IllegalArgumentException(
        "a "
            + plain.getClass().getName()
            + " is no plain value, or lies more than "
            + Value.MAX_DEPTH
            + " levels deep");
  }

  private static Value elements(
      Collection<?> plain, @Nullable Object source, int depth, SizeBudget budget) {
    budget.spendContainer(plain.size());
    Collection<?> original =
        source instanceof Collection<?> same && same.size() == plain.size() ? same : plain;
    Iterator<?> sources = original.iterator();
    List<Value> values = new ArrayList<>(plain.size());
    for (Object element : plain) {
      try {
        values.add(value(element, sources.next(), depth + 1, budget));
      } catch (RuntimeException e) {
        throw FieldException.at("[" + values.size() + "]", e);
      }
    }
    if (original instanceof Set) {
      values.sort(ValueOrder::compare);
    }
    return new Value.ListOf(values);
  }

  private static @Nullable Object plain(Value value) {
    if (value instanceof Value.Text text) {
      return text.value();
    } else if (value instanceof Value.Num number) {
      return number.value();
    } else if (value instanceof Value.Bool bool) {
      return bool.value();
    } else if (value instanceof Value.Bytes bytes) {
      return bytes.value();
    } else if (value instanceof Attributes map) {
      return toMap(map);
    } else if (value instanceof Value.Null) {
      return null;
    }
    List<@Nullable Object> list = new ArrayList<>();
    ValueOrder.elements(value).forEach(element -> list.add(plain(element)));
    return list;
  }
}
