package dev.headway.chatmemory;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the stored form of a message or of a part of one, for an integration's codec. */
public final class FieldWriter {
  private final Attributes.Builder fields = Attributes.builder(4);

  /**
   * Adds a field, unless it is null or an empty map. See {@link FieldReader#value} for what comes
   * back.
   *
   * @throws IllegalArgumentException if the value is nested too deeply, or holds itself
   */
  public FieldWriter put(String name, @Nullable Object value) {
    if (value != null && !(value instanceof Map<?, ?> map && map.isEmpty())) {
      fields.put(name, JavaValues.encode(value, 0));
    }
    return this;
  }

  /** Adds a list of parts, unless it is empty. */
  public <P> FieldWriter parts(String name, List<P> parts, Function<P, FieldWriter> writer) {
    if (!parts.isEmpty()) {
      fields.put(
          name, new Value.ListOf(parts.stream().map(writer).map(FieldWriter::build).toList()));
    }
    return this;
  }

  /** Returns the fields. */
  public Attributes build() {
    return fields.build();
  }
}
