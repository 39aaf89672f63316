package dev.headway.engine.codec;

import dev.headway.internal.encoding.SizeBudget;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.state.Value;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The types that are stored as one string, number, boolean or binary value. */
final class Scalars {
  private static final Map<Class<?>, Scalar<?, ?>> BY_TYPE = new HashMap<>();

  static {
    add(Boolean.class, Value.Bool.class, Value.Bool::new, Value.Bool::value);
    add(byte[].class, Value.Bytes.class, Value.Bytes::new, Value.Bytes::value);
    number(Byte.class, n -> BigDecimal.valueOf(n.longValue()), BigDecimal::byteValueExact);
    number(Short.class, n -> BigDecimal.valueOf(n.longValue()), BigDecimal::shortValueExact);
    number(Integer.class, n -> BigDecimal.valueOf(n.longValue()), BigDecimal::intValueExact);
    number(Long.class, BigDecimal::valueOf, BigDecimal::longValueExact);
    number(Float.class, Scalars::finite, Scalars::toFloat);
    number(Double.class, Scalars::finite, BigDecimal::doubleValue);
    number(BigInteger.class, BigDecimal::new, BigDecimal::toBigIntegerExact);
    number(BigDecimal.class, n -> n, n -> n);
    number(Year.class, y -> BigDecimal.valueOf(y.getValue()), n -> Year.of(n.intValueExact()));
    text(String.class, text -> text);
    text(Character.class, Scalars::toChar);
    text(UUID.class, UUID::fromString);
    add(
        Instant.class,
        Value.Text.class,
        time -> new Value.Text(Timestamps.shortest(time)),
        text -> Timestamps.parse(text.value()));
    text(LocalDate.class, LocalDate::parse);
    text(LocalTime.class, LocalTime::parse);
    text(LocalDateTime.class, LocalDateTime::parse);
    text(OffsetTime.class, OffsetTime::parse);
    text(OffsetDateTime.class, OffsetDateTime::parse);
    text(ZonedDateTime.class, ZonedDateTime::parse);
    text(YearMonth.class, YearMonth::parse);
    text(MonthDay.class, MonthDay::parse);
    text(Duration.class, Duration::parse);
    text(Period.class, Period::parse);
    text(ZoneId.class, ZoneId::of);
    text(ZoneOffset.class, ZoneOffset::of);
  }

  private Scalars() {}

  /** Returns the shape of {@code type}, or null if it is no scalar. */
  static @Nullable Scalar<?, ?> of(Class<?> type) {
    if (type.isEnum()) {
      return ofEnum(type);
    }
    Scalar<?, ?> boxed = BY_TYPE.get(MethodType.methodType(type).wrap().returnType());
    return boxed != null && type.isPrimitive() ? boxed.asPrimitive() : boxed;
  }

  private static <E> Scalar<E, Value.Text> ofEnum(Class<E> type) {
    Map<String, E> byName = new HashMap<>();
    for (E constant : type.getEnumConstants()) {
      byName.put(((Enum<?>) constant).name(), constant);
    }
    return new Scalar<>(
        type,
        Value.Text.class,
        constant -> new Value.Text(((Enum<?>) constant).name()),
        name -> {
          E constant = byName.get(name.value());
          if (constant == null) {
            throw new IllegalArgumentException("it has no constant " + name);
          }
          return constant;
        },
        false);
  }

  private static <J, V extends Value> void add(
      Class<J> type, Class<V> stored, Function<J, V> write, Function<V, J> read) {
    BY_TYPE.put(type, new Scalar<>(type, stored, write, read, false));
  }

  private static <J> void number(
      Class<J> type, Function<J, BigDecimal> write, Function<BigDecimal, J> read) {
    add(type, Value.Num.class, n -> new Value.Num(write.apply(n)), n -> read.apply(n.value()));
  }

  private static <J> void text(Class<J> type, Function<String, J> parse) {
    add(type, Value.Text.class, v -> new Value.Text(v.toString()), t -> parse.apply(t.value()));
  }

  /** Converts a scalar within the budget. Strings and bytes are counted before they are copied. */
  static Value counted(Object scalar, SizeBudget budget, Supplier<Value> conversion) {
    long length =
        scalar instanceof CharSequence text
            ? text.length()
            : scalar instanceof byte[] bytes ? bytes.length : 0;
    budget.spend(length);
    Value value = conversion.get();
    budget.spend(value.bytes() - length);
    return value;
  }

  /** Returns the digits of a number whose type has no scale, so that none is stored. */
  static BigDecimal finite(Number number) {
    if (!Double.isFinite(number.doubleValue())) {
      throw new IllegalArgumentException("DynamoDB has no number " + number);
    }
    return new Value.Num(new BigDecimal(number.toString())).normalised().value();
  }

  private static float toFloat(BigDecimal number) {
    float value = number.floatValue();
    if (Float.isInfinite(value)) {
      throw new ArithmeticException("Overflow");
    }
    return value;
  }

  private static char toChar(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException("it is not one character");
    }
    return text.charAt(0);
  }

  record Scalar<J, V extends Value>(
      Class<J> type, Class<V> stored, Function<J, V> write, Function<V, J> read, boolean primitive)
      implements Shape {

    Scalar<J, V> asPrimitive() {
      return new Scalar<>(type, stored, write, read, true);
    }

    @Override
    public Value encode(Object value, int depth, SizeBudget budget) {
      return counted(value, budget, () -> encode(value));
    }

    Value encode(Object value) {
      return write.apply(type.cast(value));
    }

    @Override
    public Object decode(Value value) {
      V typed = Shape.expect(stored, value);
      try {
        return read.apply(typed);
      } catch (RuntimeException e) {
        throw new IllegalArgumentException(
            "the stored value is no " + type.getSimpleName() + ": " + e.getMessage(), e);
      }
    }

    @Override
    public boolean mayWrite(List<String> path) {
      return path.isEmpty();
    }

    @Override
    public @Nullable Object ofNull() {
      if (primitive) {
        throw new IllegalArgumentException(
            "the item has no value for this primitive; declare it as "
                + type.getSimpleName()
                + " or Optional to allow that");
      }
      return null;
    }
  }
}
