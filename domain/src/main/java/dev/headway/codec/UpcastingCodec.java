package dev.headway.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.List;

/** A codec whose states carry a schema number. */
record UpcastingCodec<T>(Codec<T> current, List<Upcaster> steps) implements Codec<T> {
  @Override
  public Attributes encode(T value) {
    return numbered(current.encode(value));
  }

  @Override
  public T decode(Attributes attributes) {
    return current.decode(attributes.without(SCHEMA::equals));
  }

  @Override
  public Attributes upgrade(Attributes stored) {
    long schema = stored.get(SCHEMA) == null ? 1 : stored.number(SCHEMA);
    if (schema < 1 || schema > steps.size() + 1) {
      return Codec.super.upgrade(stored);
    }
    Attributes state = stored.without(SCHEMA::equals);
    for (Upcaster step : steps.subList((int) schema - 1, steps.size())) {
      state = step.upcast(state);
    }
    Attributes upgraded = current.upgrade(state);
    return schema > steps.size() && upgraded.equals(state) ? stored : numbered(upgraded);
  }

  @Override
  public FieldRules rules() {
    return current.rules();
  }

  private Attributes numbered(Attributes state) {
    return steps.isEmpty() ? state : state.with(SCHEMA, Value.Num.of(steps.size() + 1L));
  }
}
