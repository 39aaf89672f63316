package dev.headway.chatmemory;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link FieldWriter} has written. Methods throw {@link IllegalArgumentException} for
 * a field of another type.
 *
 * @param fields as they are stored
 */
public record FieldReader(Attributes fields) {
  /**
   * Returns a field; null if there is none. Strings, booleans, numbers, characters, arrays, lists,
   * sets, maps, optionals, enums, records, UUIDs, URIs and the usual time types come back as they
   * were. Any other object comes back as its {@code toString()}. If the class is gone or has
   * changed, an enum comes back as its name and a record as a map.
   */
  public <V> @Nullable V value(String name, Class<V> type) {
    Value stored = fields.get(name);
    Object value = stored == null ? null : JavaValues.decode(stored);
    if (value != null && !type.isInstance(value)) {
      throw new IllegalArgumentException("field '" + name + "' is no " + type.getSimpleName());
    }
    return type.cast(value);
  }

  /** Returns a string; null if there is none. */
  public @Nullable String text(String name) {
    return value(name, String.class);
  }

  /** Returns a field that must be there. */
  public <V> V required(String name, Class<V> type) {
    V value = value(name, type);
    if (value == null) {
      throw new IllegalArgumentException("field '" + name + "' is missing");
    }
    return value;
  }

  /** Returns a new map, which is empty if there is none. */
  @SuppressWarnings("unchecked") // It was written from a map of that type.
  public Map<String, Object> map(String name) {
    Map<String, Object> map = value(name, Map.class);
    return map == null ? new HashMap<>() : map;
  }

  /** Returns a list of parts, which is empty if there is none. */
  public <P> List<P> parts(String name, Function<FieldReader, P> reader) {
    return fields.get(name) == null
        ? List.of()
        : fields.get(name, Value.ListOf.class).values().stream()
            .map(part -> reader.apply(new FieldReader((Attributes) part)))
            .toList();
  }
}
