package dev.headway.engine.codec;

import dev.headway.state.Id;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Java object behind a property of a converted map. Only that object shows its class,
 * whether a function passed it on, and whether a list was a set and needs sorting.
 */
final class SourceObjects {
  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new HashMap<>();
          for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers())
                  && (field.trySetAccessible() || each.isRecord())) {
                fields.putIfAbsent(simplified(propertyName(field)), field);
              }
            }
          }
          return fields;
        }
      };

  private SourceObjects() {}

  /** Returns a look-up from a property's name to its object, or to null if that is not found. */
  static Function<String, @Nullable Object> partsOf(@Nullable Object source) {
    if (source instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> byName = new HashMap<>();
      map.forEach((key, part) -> byName.put(String.valueOf(key), part));
      return name -> unwrapped(byName.get(name));
    }
    return name -> source == null ? null : read(source, fieldOf(source.getClass(), name));
  }

  /** Returns the application's class of an object; null for a container or one of the JDK's. */
  static @Nullable Class<?> typeOf(@Nullable Object source) {
    if (source == null || source instanceof Map || source instanceof Collection) {
      return null;
    }
    Class<?> type = source.getClass();
    if (type.isArray() || type.getName().startsWith("java.")) {
      return null;
    }
    return type.isAnonymousClass() ? type.getSuperclass() : type;
  }

  static @Nullable Field fieldOf(Class<?> type, String name) {
    return FIELDS.get(type).get(simplified(name));
  }

  static boolean isId(Class<?> type, String name) {
    Field field = fieldOf(type, name);
    return field != null && field.isAnnotationPresent(Id.class);
  }

  static @Nullable Object read(Object source, @Nullable Field field) {
    try {
      Object part = field == null ? null : unwrapped(valueOf(source, field));
      // A field of one of these types asks for its order to be kept.
      boolean ordered =
          field != null
              && (field.getType() == LinkedHashSet.class
                  || SortedSet.class.isAssignableFrom(field.getType()));
      return ordered && part instanceof Collection<?> set
          ? Collections.unmodifiableCollection(set)
          : part;
    } catch (ReflectiveOperationException closed) {
      return null;
    }
  }

  /** A record in a package that is exported, but not open, can be read only by its accessors. */
  private static @Nullable Object valueOf(Object source, Field field)
      throws ReflectiveOperationException {
    return field.canAccess(source)
        ? field.get(source)
        : source.getClass().getMethod(field.getName()).invoke(source);
  }

  static @Nullable Object unwrapped(@Nullable Object part) {
    return part instanceof Optional<?> optional ? optional.orElse(null) : part;
  }

  /** Jackson's annotation is read by its name, since this module does not depend on Jackson. */
  private static String propertyName(Field field) {
    for (Annotation annotation : field.getAnnotations()) {
      if (annotation.annotationType().getSimpleName().equals("JsonProperty")) {
        try {
          String name =
              String.valueOf(annotation.annotationType().getMethod("value").invoke(annotation));
          return name.isEmpty() ? field.getName() : name;
        } catch (ReflectiveOperationException e) {
          return field.getName();
        }
      }
    }
    return field.getName();
  }

  /**
   * Makes {@code firstName}, {@code first_name}, {@code first-name} and {@code @firstName} the
   * same.
   */
  private static String simplified(String name) {
    return name.replace("@", "").replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
  }
}
