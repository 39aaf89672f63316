package dev.headway.engine.codec;

import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Java object behind each encoded element. Positions alone do not say that, since sets
 * are stored sorted and a codec may reorder a list, so strings and whole numbers are compared.
 */
final class ElementObjects {
  private static final Set<Class<?>> COMPARED =
      Set.of(String.class, UUID.class, int.class, Integer.class, long.class, Long.class);

  private final List<Value> values;
  private final FieldRules rules;

  /** For each class, its compared fields by the names that the elements have for them. */
  private final Map<Class<?>, Map<String, Field>> compared = new HashMap<>();

  private ElementObjects(List<Value> values, FieldRules rules) {
    this.values = values;
    this.rules = rules;
  }

  /** Returns an object for each value, or null where it is not found. */
  static List<@Nullable Object> of(
      @Nullable Object collection, List<Value> values, FieldRules rules) {
    List<@Nullable Object> objects = elementsOf(collection);
    if (objects.size() != values.size()) {
      return Collections.<@Nullable Object>nCopies(values.size(), null);
    }
    ElementObjects search = new ElementObjects(values, rules);
    boolean inOrder =
        !(collection instanceof Set && objects.size() > 1)
            && IntStream.range(0, values.size())
                .allMatch(i -> search.agrees(objects.get(i), values.get(i)));
    return inOrder ? objects : search.byContent(objects);
  }

  /** Returns the class that all elements have, or null. */
  static @Nullable Class<?> commonType(@Nullable Object collection) {
    Set<@Nullable Class<?>> types = new LinkedHashSet<>();
    elementsOf(collection).forEach(element -> types.add(SourceObjects.typeOf(element)));
    return types.size() == 1 ? types.iterator().next() : null;
  }

  private static List<@Nullable Object> elementsOf(@Nullable Object collection) {
    List<@Nullable Object> elements = new ArrayList<>();
    Object all = collection instanceof Object[] array ? Arrays.asList(array) : collection;
    if (all instanceof Collection<?> each) {
      each.forEach(element -> elements.add(SourceObjects.unwrapped(element)));
    }
    return elements;
  }

  private boolean agrees(@Nullable Object object, Value value) {
    return object == null
        || !(value instanceof Attributes fields)
        || keyOf(object).equals(keyOf(object.getClass(), fields));
  }

  private List<@Nullable Object> byContent(List<@Nullable Object> objects) {
    Map<String, List<Object>> byKey = new HashMap<>();
    for (Object object : objects) {
      if (object != null && SourceObjects.typeOf(object) != null) {
        byKey.computeIfAbsent(keyOf(object), key -> new ArrayList<>()).add(object);
      }
    }
    List<@Nullable Object> found = new ArrayList<>();
    for (Value value : values) {
      List<List<Object>> matches =
          value instanceof Attributes fields
              ? compared.keySet().stream()
                  .map(type -> byKey.get(keyOf(type, fields)))
                  .filter(Objects::nonNull)
                  .toList()
              : List.of();
      found.add(matches.size() == 1 && matches.get(0).size() == 1 ? matches.get(0).get(0) : null);
    }
    return found;
  }

  private String keyOf(Object object) {
    StringBuilder key = new StringBuilder(object.getClass().getName());
    fieldsOf(object.getClass()).values().forEach(f -> append(key, SourceObjects.read(object, f)));
    return key.toString();
  }

  private String keyOf(Class<?> type, Attributes value) {
    StringBuilder key = new StringBuilder(type.getName());
    for (String name : fieldsOf(type).keySet()) {
      Value field = value.get(name);
      Object number = field instanceof Value.Num num ? num.value().toPlainString() : null;
      append(key, field instanceof Value.Text text ? text.value() : number);
    }
    return key.toString();
  }

  /** A codec may leave out null, zero and the empty string. */
  private static void append(StringBuilder key, @Nullable Object field) {
    String text = field == null ? "" : field.toString();
    key.append('\0').append(text.equals("0") ? "" : text);
  }

  private Map<String, Field> fieldsOf(Class<?> type) {
    return compared.computeIfAbsent(
        type,
        unused -> {
          Map<String, Field> fields = new HashMap<>();
          values.stream()
              .flatMap(value -> ValueOrder.names(value).stream())
              .distinct()
              .forEach(
                  name -> {
                    Field field = SourceObjects.fieldOf(type, rules.nameInType(name));
                    if (field != null && COMPARED.contains(field.getType())) {
                      fields.put(name, field);
                    }
                  });
          return fields;
        });
  }
}
