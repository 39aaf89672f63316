package dev.headway.codec;

import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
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
    return (Attributes) value(toMap.apply(value), 1);
  }

  @Override
  public T decode(Attributes attributes) {
    return fromMap.apply(plain(attributes));
  }

  private static Value value(@Nullable Object plain, int depth) {
    if (plain == null) {
      return Value.Null.INSTANCE;
    } else if (plain instanceof CharSequence || plain instanceof Character) {
      return new Value.Text(plain.toString());
    } else if (plain instanceof Number) {
      return new Value.Num(new BigDecimal(plain.toString()));
    } else if (plain instanceof Boolean bool) {
      return new Value.Bool(bool);
    } else if (plain instanceof byte[] bytes) {
      return new Value.Bytes(bytes);
    } else if (depth <= Value.MAX_DEPTH && plain instanceof Collection<?> list) {
      return new Value.ListOf(list.stream().map(element -> value(element, depth + 1)).toList());
    } else if (depth <= Value.MAX_DEPTH && plain instanceof Map<?, ?> map) {
      Attributes.Builder attributes = Attributes.builder(map.size());
      map.forEach(
          (name, element) -> attributes.put(String.valueOf(name), value(element, depth + 1)));
      return attributes.build();
    }
    throw new IllegalArgumentException(
        "a "
            + plain.getClass().getName()
            + " is no plain value, or lies more than "
            + Value.MAX_DEPTH
            + " levels deep");
  }

  private static Map<String, @Nullable Object> plain(Attributes attributes) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    attributes.forEach((name, value) -> map.put(name, plain(value)));
    return map;
  }

  private static @Nullable Object plain(Value value) {
    if (value instanceof Value.Text text) {
      return text.value();
    } else if (value instanceof Value.Num number) {
      return number.value();
    } else if (value instanceof Value.Bool bool) {
      return bool.value();
    } else if (value instanceof Value.Bytes bytes) {
      return bytes.value();
    } else if (value instanceof Attributes map) {
      return plain(map);
    } else if (value instanceof Value.Null) {
      return null;
    }
    List<@Nullable Object> list = new ArrayList<>();
    (value instanceof Value.SetOf set ? set.values() : ((Value.ListOf) value).values())
        .forEach(element -> list.add(plain(element)));
    return list;
  }
}
