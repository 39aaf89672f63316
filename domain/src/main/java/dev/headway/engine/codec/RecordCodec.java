package dev.headway.engine.codec;

import dev.headway.errors.InvalidInputException;
import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.util.Optional;

/**
 * The codec that needs no annotations. A record or a sealed family of records becomes its fields; a
 * lone string, number or enum becomes the one attribute {@code value}.
 *
 * @param <T> the user's type
 */
public final class RecordCodec<T> implements Codec<T> {
  private static final String LONE_VALUE = "value";
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return Shapes.of(type);
        }
      };

  private record LoneRules(Class<?> type) implements FieldRules {
    @Override
    public Optional<Class<?>> javaType(String storedName) {
      return storedName.equals(LONE_VALUE) ? Optional.of(type) : Optional.empty();
    }
  }

  private final Class<T> type;
  private final Shape shape;
  private final boolean lone;

  private RecordCodec(Class<T> type, Shape shape) {
    this.type = type;
    this.shape = shape;
    this.lone = shape instanceof Scalars.Scalar;
  }

  /** Returns the codec, or throws {@link InvalidInputException} naming an unsupported field. */
  public static <T> Codec<T> of(Object subject, Class<T> type) {
    try {
      if (type.isPrimitive()) {
        throw new IllegalArgumentException("use its box");
      }
      return new RecordCodec<>(type, SHAPES.get(type));
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          subject + ": " + type.getName() + " cannot be stored: " + e.getMessage(), e);
    }
  }

  @Override
  public Attributes encode(T value) {
    Value encoded = shape.encode(value, 0, new SizeBudget());
    return lone ? Attributes.builder(1).put(LONE_VALUE, encoded).build() : (Attributes) encoded;
  }

  @Override
  public FieldRules rules() {
    return lone ? new LoneRules(type) : shape;
  }

  @Override
  public T decode(Attributes attributes) {
    Value encoded = lone ? attributes.get(LONE_VALUE) : attributes;
    if (encoded == null) {
      throw new IllegalArgumentException("the item has no attribute '" + LONE_VALUE + "'");
    }
    return type.cast(shape.decode(encoded));
  }
}
