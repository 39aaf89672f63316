package dev.headway.engine.codec;

import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Optionals, lists, sets and maps. A collection that an item lacks is empty, as it is for a field
 * that was added later; so a null one is stored as an explicit null.
 */
final class Containers {
  private Containers() {}

  record OptionalShape(Shape content) implements Shape {
    @Override
    public Value encode(Object value, int depth, SizeBudget budget) {
      return content.encodeNullable(((Optional<?>) value).orElse(null), depth, budget);
    }

    @Override
    public Object decode(Value value) {
      return Optional.of(content.decode(value));
    }

    @Override
    public boolean mayWrite(List<String> path) {
      return content.mayWrite(path);
    }

    @Override
    public Object ofNull() {
      return Optional.empty();
    }

    @Override
    public FieldRules field(Attributes parent, String name) {
      return content.field(parent, name);
    }

    @Override
    public FieldRules element() {
      return content.element();
    }

    @Override
    public Set<String> ids(Attributes value) {
      return content.ids(value);
    }

    @Override
    public Set<String> retired(Attributes value) {
      return content.retired(value);
    }
  }

  /** A list; or a set, which is stored as a sorted list where DynamoDB has no set for it. */
  record CollectionShape(Shape element, boolean set) implements Shape {
    @Override
    public Value encode(Object value, int depth, SizeBudget budget) {
      int size = ((Collection<?>) value).size();
      budget.spendContainer(size);
      List<Value> values = new ArrayList<>(size);
      int inside = Shape.deeper(depth);
      for (Object item : (Collection<?>) value) {
        try {
          values.add(element.encodeNullable(item, inside, budget));
        } catch (RuntimeException e) {
          throw FieldException.at("[" + values.size() + "]", e);
        }
      }
      if (!set) {
        return new Value.ListOf(values);
      }
      Set<Value> distinct = new TreeSet<>(ValueOrder::compare);
      distinct.addAll(values);
      checkDistinct(distinct.size(), values.size());
      boolean fitsSet =
          element instanceof Scalars.Scalar<?, ?> scalar && scalar.stored() != Value.Bool.class;
      return fitsSet && !values.isEmpty() && !distinct.contains(Value.Null.INSTANCE)
          ? new Value.SetOf(distinct)
          : new Value.ListOf(List.copyOf(distinct));
    }

    @Override
    public Object decode(Value value) {
      Collection<Value> values =
          value instanceof Value.SetOf stored
              ? stored.values()
              : Shape.expect(Value.ListOf.class, value).values();
      Collection<@Nullable Object> items = ofMissing();
      for (Value item : values) {
        try {
          items.add(element.decodeNullable(item));
        } catch (RuntimeException e) {
          throw FieldException.at("[" + items.size() + "]", e);
        }
      }
      return items;
    }

    @Override
    public boolean mayWrite(List<String> path) {
      return element.mayWrite(path);
    }

    @Override
    public Collection<@Nullable Object> ofMissing() {
      return set ? new LinkedHashSet<>() : new ArrayList<>();
    }

    @Override
    public boolean omitsNull() {
      return false;
    }
  }

  /** A map whose keys are stored as strings or numbers, and so can be attribute names. */
  record MapShape(Scalars.Scalar<?, ?> key, Shape content) implements Shape {
    @Override
    public Value encode(Object value, int depth, SizeBudget budget) {
      Map<?, ?> map = (Map<?, ?>) value;
      budget.spendContainer(map.size());
      Attributes.Builder builder = Attributes.builder(map.size());
      int inside = Shape.deeper(depth);
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        String name = name(entry.getKey());
        budget.spend(name.length());
        try {
          builder.put(name, content.encodeNullable(entry.getValue(), inside, budget));
        } catch (RuntimeException e) {
          throw FieldException.at(name, e);
        }
      }
      Attributes attributes = builder.build();
      checkDistinct(attributes.size(), map.size());
      if (key.type() == BigDecimal.class) {
        checkDistinct(new TreeSet<Object>(map.keySet()).size(), map.size());
      }
      return attributes;
    }

    @Override
    public FieldRules field(Attributes parent, String name) {
      return content;
    }

    @Override
    public Object decode(Value value) {
      Map<Object, @Nullable Object> map = ofMissing();
      Shape.expect(Attributes.class, value)
          .forEach(
              (name, item) -> {
                try {
                  map.put(key(name), content.decodeNullable(item));
                } catch (RuntimeException e) {
                  throw FieldException.at(name, e);
                }
              });
      return map;
    }

    @Override
    public boolean mayWrite(List<String> path) {
      return path.isEmpty() || content.mayWrite(path.subList(1, path.size()));
    }

    @Override
    public Map<Object, @Nullable Object> ofMissing() {
      return new LinkedHashMap<>();
    }

    @Override
    public boolean omitsNull() {
      return false;
    }

    private String name(@Nullable Object mapKey) {
      if (mapKey == null) {
        throw new IllegalArgumentException("a map's key is null");
      }
      Value stored = key.encode(mapKey);
      if (stored instanceof Value.Num number) {
        // Only an exponent can express a negative scale.
        return number.value().scale() < 0
            ? number.value().toString()
            : number.value().toPlainString();
      }
      return ((Value.Text) stored).value();
    }

    private Object key(String name) {
      boolean numeric = key.stored() == Value.Num.class;
      return key.decode(numeric ? new Value.Num(new BigDecimal(name)) : new Value.Text(name));
    }
  }

  private static void checkDistinct(int stored, int given) {
    if (stored != given) {
      throw new IllegalArgumentException(
          "two elements or keys would be stored as the same value, as 1.0 and 1.00 are");
    }
  }
}
