package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An encoded value beside the Java object that it was made from, at every depth. The objects are
 * looked up at once, so a function that mutates them later changes nothing here.
 */
public final class Source {
  private final Value value;
  private final FieldRules rules;
  private final @Nullable Source parent;
  private final @Nullable Object object;
  private final @Nullable Class<?> type;
  private final Map<String, Source> fields = new TreeMap<>();
  private final List<Source> elements = new ArrayList<>();

  private Source(
      Value value,
      FieldRules rules,
      @Nullable Source parent,
      @Nullable Object object,
      @Nullable Class<?> type) {
    this.value = value;
    this.rules = rules;
    this.parent = parent;
    this.object = object;
    this.type = type;
    if (value instanceof Attributes map) {
      Function<String, @Nullable Object> parts = SourceObjects.partsOf(object);
      map.forEach(
          (name, field) -> {
            boolean container = field instanceof Attributes || field instanceof Value.ListOf;
            Object part = container ? parts.apply(rules.nameInType(name)) : null;
            fields.put(
                name,
                new Source(field, rules.field(map, name), this, part, SourceObjects.typeOf(part)));
          });
    } else if (ValueOrder.isCollection(value)) {
      List<Value> values = ValueOrder.elements(value);
      FieldRules inside = rules.element();
      List<@Nullable Object> parts = ElementObjects.of(object, values, inside);
      Class<?> common = ElementObjects.commonType(object);
      for (int i = 0; i < values.size(); i++) {
        Object part = parts.get(i);
        Class<?> partType = part == null ? common : SourceObjects.typeOf(part);
        elements.add(new Source(values.get(i), inside, this, part, partType));
      }
    }
  }

  static Source of(Value value, FieldRules rules, @Nullable Object object) {
    return new Source(value, rules, null, object, SourceObjects.typeOf(object));
  }

  Value value() {
    return value;
  }

  FieldRules rules() {
    return rules;
  }

  @Nullable Source parent() {
    return parent;
  }

  /** Returns the Java object, or null if it was not found. */
  @Nullable Object object() {
    return object;
  }

  /** Returns the application's class, or null if it was not found or this is a container. */
  @Nullable Class<?> type() {
    return type;
  }

  Map<String, Source> fields() {
    return fields;
  }

  List<Source> elements() {
    return elements;
  }

  boolean isElement() {
    return parent != null && ValueOrder.isCollection(parent.value);
  }

  /** Returns whether this is the value under a key of a Java map. */
  boolean isMapValue() {
    return parent != null && parent.object instanceof Map;
  }

  /** Returns the id fields that the codec or the class declares. */
  Set<String> ids() {
    Set<String> ids = new HashSet<>();
    if (value instanceof Attributes map) {
      ids.addAll(rules.ids(map));
      if (ids.isEmpty() && type != null) {
        Class<?> owner = type;
        fields.keySet().stream()
            .filter(name -> SourceObjects.isId(owner, rules.nameInType(name)))
            .forEach(ids::add);
      }
    }
    return ids;
  }

  /** Returns this value, if it is a map, and all maps inside it. */
  Stream<Source> maps() {
    Stream<Source> inside =
        Stream.concat(fields.values().stream(), elements.stream()).flatMap(Source::maps);
    return value instanceof Attributes ? Stream.concat(Stream.of(this), inside) : inside;
  }
}
