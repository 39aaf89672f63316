package dev.headway.chatmemory;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Enums, arrays and records in metadata, which are stored with their class's name. No other kind of
 * class is ever instantiated. If one is gone or has changed, the plain value stands in, so that an
 * upgrade leaves old messages readable.
 */
final class NamedTypes {
  private NamedTypes() {}

  /** Returns a record's components; empty if it is no record, or its module hides them. */
  static Optional<Map<String, @Nullable Object>> components(Object value) {
    if (!value.getClass().isRecord()) {
      return Optional.empty();
    }
    Map<String, @Nullable Object> components = new LinkedHashMap<>();
    for (RecordComponent component : value.getClass().getRecordComponents()) {
      Method accessor = component.getAccessor();
      if (!accessor.trySetAccessible()) {
        return Optional.empty();
      }
      try {
        components.put(component.getName(), accessor.invoke(value));
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException(
            accessor + " has failed; leave that record out of the metadata", e);
      }
    }
    return Optional.of(components);
  }

  static Object constant(String className, String name) {
    return load(className).filter(Class::isEnum).stream()
        .<Object>flatMap(type -> Arrays.stream(type.getEnumConstants()))
        .filter(constant -> ((Enum<?>) constant).name().equals(name))
        .findFirst()
        .orElse(name);
  }

  static Object array(String className, List<?> elements) {
    Class<?> type = load(className).filter(Class::isArray).orElse(null);
    if (type == null) {
      return elements;
    }
    Object array = Array.newInstance(type.getComponentType(), elements.size());
    try {
      for (int i = 0; i < elements.size(); i++) {
        Array.set(array, i, elements.get(i));
      }
      return array;
    } catch (IllegalArgumentException changed) {
      return elements;
    }
  }

  static Object record(String className, Map<?, ?> values) {
    Class<?> type = load(className).filter(Class::isRecord).orElse(null);
    if (type == null) {
      return values;
    }
    List<RecordComponent> components = List.of(type.getRecordComponents());
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      return constructor.trySetAccessible()
          ? constructor.newInstance(
              components.stream().map(each -> values.get(each.getName())).toArray())
          : values;
    } catch (ReflectiveOperationException | IllegalArgumentException changed) {
      return values;
    }
  }

  /** The thread's loader sees the application's classes where this library's does not. */
  private static Optional<Class<?>> load(String className) {
    return load(className, Thread.currentThread().getContextClassLoader())
        .or(() -> load(className, NamedTypes.class.getClassLoader()));
  }

  private static Optional<Class<?>> load(String className, @Nullable ClassLoader loader) {
    try {
      return Optional.of(Class.forName(className, false, loader));
    } catch (ClassNotFoundException gone) {
      return Optional.empty();
    }
  }
}
