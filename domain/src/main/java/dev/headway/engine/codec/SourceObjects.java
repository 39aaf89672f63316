package dev.headway.engine.codec;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Java object behind a property of a converted map. JSON libraries turn a set into a list
 * in iteration order, and only that object shows that equal states need it sorted.
 */
final class SourceObjects {
  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> fields = new HashMap<>();
          for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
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
    return name ->
        source == null ? null : read(source, FIELDS.get(source.getClass()).get(simplified(name)));
  }

  private static @Nullable Object read(Object source, @Nullable Field field) {
    try {
      Object part = field == null ? null : unwrapped(field.get(source));
      // A field of one of these types asks for its order to be kept.
      boolean ordered =
          field != null
              && (field.getType() == LinkedHashSet.class
                  || SortedSet.class.isAssignableFrom(field.getType()));
      return ordered && part instanceof Collection<?> set ? new ArrayList<>(set) : part;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("the field was made accessible", e);
    }
  }

  private static @Nullable Object unwrapped(@Nullable Object part) {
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

  /** Makes {@code firstName}, {@code first_name} and {@code first-name} the same. */
  private static String simplified(String name) {
    return name.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
  }
}
