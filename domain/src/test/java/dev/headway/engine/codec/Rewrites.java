package dev.headway.engine.codec;

import static dev.headway.engine.codec.Literals.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.codec.Codecs;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Writes over stored states, and codecs that read more or less than they write, as mappers do. */
final class Rewrites {
  private Rewrites() {}

  static <T> CheckedCodec<T> checked(Codec<T> codec) {
    return new CheckedCodec<>(codec, name -> false);
  }

  /** Returns what an update stores. */
  static <T> Attributes update(Codec<T> codec, Attributes stored, UnaryOperator<T> function) {
    CheckedCodec.Opened<T> before = checked(codec).open("r", stored);
    return checked(codec).encode("r", function.apply(before.value()), before).attributes();
  }

  static <T> void assertStores(
      Codec<T> codec, String stored, UnaryOperator<T> function, String expected) {
    assertThat(update(codec, state(stored), function)).isEqualTo(state(expected));
  }

  static <T> void assertRefuses(
      Codec<T> codec, String stored, UnaryOperator<T> function, String... message) {
    assertThatThrownBy(() -> update(codec, state(stored), function))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(message);
  }

  /**
   * Returns a function that builds its result anew, and so passes on no object that it is given.
   */
  static <T> UnaryOperator<T> rebuilding(Codec<T> codec, String next) {
    return old -> codec.decode(state(next));
  }

  /** Returns the codec of a record that converts each stored map before it reads it. */
  static <T> Codec<T> reading(Class<T> type, UnaryOperator<Attributes> conversion) {
    return converting(Codecs.of(type), stored -> (Attributes) inEveryMap(stored, conversion));
  }

  /** Returns a codec that converts the whole state before it reads it. */
  static <T> Codec<T> converting(Codec<T> codec, UnaryOperator<Attributes> conversion) {
    return new Codec<>() {
      @Override
      public Attributes encode(T value) {
        return codec.encode(value);
      }

      @Override
      public T decode(Attributes stored) {
        return codec.decode(conversion.apply(stored));
      }

      @Override
      public FieldRules rules() {
        return codec.rules();
      }
    };
  }

  /** Returns a codec of plain maps, which has no classes to go by and drops each "extra". */
  static Codec<Map<String, Object>> untyped() {
    return converting(
        Codecs.<Map<String, Object>>ofMaps(map -> map, map -> map),
        stored -> (Attributes) inEveryMap(stored, map -> map.with("extra", null)));
  }

  /** Returns the conversion that reads a field by another name too, which wins. */
  static UnaryOperator<Attributes> alias(String stored, String name) {
    return map -> map.get(stored) == null ? map : map.with(name, map.get(stored));
  }

  /** Returns the conversion of a field's value, where the field is stored. */
  static UnaryOperator<Attributes> field(String name, UnaryOperator<Value> conversion) {
    return map -> map.get(name) == null ? map : map.with(name, conversion.apply(map.get(name)));
  }

  private static Value inEveryMap(Value value, UnaryOperator<Attributes> conversion) {
    if (value instanceof Attributes map) {
      Attributes.Builder parts = Attributes.builder(map.size());
      map.forEach((name, part) -> parts.put(name, inEveryMap(part, conversion)));
      return conversion.apply(parts.build());
    }
    return value instanceof Value.ListOf list
        ? new Value.ListOf(
            list.values().stream().map(each -> inEveryMap(each, conversion)).toList())
        : value;
  }
}
