package dev.headway.jackson;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;

/** Writes a stored value: a number without an exponent, bytes in Base64, and a set as an array. */
final class StoredValueSerializer extends ValueSerializer<Value> {
  @Override
  public void serialize(Value value, JsonGenerator json, SerializationContext context) {
    if (value instanceof Value.Text text) {
      json.writeString(text.value());
    } else if (value instanceof Value.Num number) {
      json.writeNumber(number.value().toPlainString());
    } else if (value instanceof Value.Bool bool) {
      json.writeBoolean(bool.value());
    } else if (value instanceof Value.Bytes bytes) {
      json.writeBinary(bytes.value());
    } else if (value instanceof Attributes map) {
      json.writeStartObject();
      map.forEach((name, field) -> serialize(field, json.writeName(name), context));
      json.writeEndObject();
    } else if (value instanceof Value.Null) {
      json.writeNull();
    } else {
      json.writeStartArray();
      (value instanceof Value.SetOf set ? set.values() : ((Value.ListOf) value).values())
          .forEach(element -> serialize(element, json, context));
      json.writeEndArray();
    }
  }
}
