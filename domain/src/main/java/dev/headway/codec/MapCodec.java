package dev.headway.codec;

import dev.headway.engine.codec.PlainValues;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A codec through plain Java maps, which is what JSON libraries convert to and from. */
final class MapCodec<T> implements Codec<T> {
  private final Function<T, ? extends Map<?, ?>> toMap;
  private final Function<Map<String, @Nullable Object>, T> fromMap;

  MapCodec(
      Function<T, ? extends Map<?, ?>> toMap, Function<Map<String, @Nullable Object>, T> fromMap) {
    this.toMap = toMap;
    this.fromMap = fromMap;
  }

  @Override
  public Attributes encode(T value) {
    return PlainValues.fromMap(toMap.apply(value), value);
  }

  @Override
  public T decode(Attributes attributes) {
    return fromMap.apply(PlainValues.toMap(attributes));
  }
}
