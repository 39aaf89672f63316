package dev.headway.codec;

import dev.headway.engine.codec.RecordCodec;
import dev.headway.errors.InvalidInputException;
import dev.headway.state.Codec;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@link Codec}s.
 *
 * <p>Methods that declare something about a field take its path, in the names that the wrapped
 * codec writes: {@code name}, {@code address.city}, {@code payees[].name} for each element of a
 * list or a set, or {@code byKey.*.name} for each value of a map. A backslash goes before a dot
 * that is part of a name. A malformed path is an {@link InvalidInputException}, and so is an id or
 * a new name that the wrapped codec is known not to write.
 */
public final class Codecs {
  private Codecs() {}

  /**
   * Returns the codec for a Java record, a sealed family of records, or a lone string, number or
   * enum.
   *
   * @throws InvalidInputException naming a field whose type is not supported
   */
  public static <T> Codec<T> of(Class<T> type) {
    return RecordCodec.of("Codecs", type);
  }

  /**
   * Returns a codec for a type that has changed in ways that old code cannot read. States start at
   * schema 1, each step leads to the next number, and steps are only ever appended. A field that is
   * added or removed needs no step.
   *
   * @param current for the type as it is now
   */
  public static <T> Codec<T> upcasting(Codec<T> current, Upcaster... steps) {
    return new UpcastingCodec<>(current, List.of(steps));
  }

  /**
   * Returns the codec for the first phase of a rename: it reads both names and writes the old one,
   * so deployments that know only the old name can run beside it.
   *
   * @param codec for the type with the new name
   * @param from the path of the field under its old name
   * @param to the new name
   */
  public static <T> Codec<T> preparingRename(Codec<T> codec, String from, String to) {
    return RenamingCodec.of(codec, from, to, true);
  }

  /**
   * Returns the codec for the second phase of a rename: it reads both names and writes the new one.
   * Deploy it once every deployment has {@link #preparingRename}, whose parameters it shares.
   */
  public static <T> Codec<T> renaming(Codec<T> codec, String from, String to) {
    return RenamingCodec.of(codec, from, to, false);
  }

  /**
   * Returns a codec whose writes leave out these fields, which the type no longer has. It does by
   * path what {@link dev.headway.state.Retired} does on a class.
   */
  public static <T> Codec<T> retiring(Codec<T> codec, String... paths) {
    return DeclaringCodec.of(codec, DeclaringCodec.Role.RETIRED, paths);
  }

  /**
   * Returns a codec in which these fields identify the values that hold them. It does by path what
   * {@link dev.headway.state.Id} does in a class.
   */
  public static <T> Codec<T> identifying(Codec<T> codec, String... paths) {
    return DeclaringCodec.of(codec, DeclaringCodec.Role.ID, paths);
  }

  /**
   * Returns a codec through a map of strings, numbers, booleans, byte arrays, nulls, lists and
   * maps, such as a JSON library makes. Numbers come back as {@link BigDecimal}. A list that was
   * made from a {@link java.util.Set} is stored sorted.
   */
  public static <T> Codec<T> ofMaps(
      Function<T, ? extends Map<?, ?>> toMap, Function<Map<String, @Nullable Object>, T> fromMap) {
    return new MapCodec<>(toMap, fromMap);
  }
}
