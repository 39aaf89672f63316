package dev.headway.jackson;

import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;

/** Writes the properties of one JSON object. */
record Fields(JsonGenerator json, SerializationContext context) {
  /** Returns the serializer of an object that has those properties. */
  static <T> ValueSerializer<T> serializer(BiConsumer<T, Fields> fields) {
    return new ValueSerializer<>() {
      @Override
      public void serialize(T value, JsonGenerator json, SerializationContext context) {
        json.writeStartObject(value);
        fields.accept(value, new Fields(json, context));
        json.writeEndObject();
      }
    };
  }

  /** Writes a property, which is null for an empty {@link Optional}. */
  Fields put(String name, @Nullable Object value) {
    context.defaultSerializeProperty(
        name, value instanceof Optional<?> optional ? optional.orElse(null) : value, json);
    return this;
  }

  Fields putIfPresent(String name, Optional<?> value) {
    return value.isPresent() ? put(name, value) : this;
  }

  Fields time(String name, @Nullable Instant time) {
    return put(name, time == null ? null : time.toString());
  }
}
