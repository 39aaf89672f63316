package dev.headway.engine.records;

import static java.util.Objects.requireNonNull;

import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Numbers;
import dev.headway.port.Add;
import dev.headway.records.Amounts;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.OutOfBounds;
import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import dev.headway.state.Value;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A declared counter.
 *
 * @param type the name of the type that it was declared on
 * @param range what the field's Java type holds; null if that has no limit of its own
 * @param whole whether that type has no fractions
 */
record CounterField<T>(
    String type, String field, Bounds bounds, Add.@Nullable Range range, boolean whole)
    implements Counter<T> {
  private static final Map<Class<?>, Long> GREATEST =
      Map.of(
          Byte.class,
          (long) Byte.MAX_VALUE,
          Short.class,
          (long) Short.MAX_VALUE,
          Integer.class,
          (long) Integer.MAX_VALUE,
          Long.class,
          Long.MAX_VALUE);

  /**
   * Checks a declaration against what the codec knows.
   *
   * @param declared the Java type that the user names, if any
   */
  static <T> Counter<T> of(
      String type,
      FieldRules rules,
      @Nullable String field,
      @Nullable Class<?> declared,
      @Nullable Bounds bounds) {
    String subject = type + ": counter '" + field + "'";
    if (field == null || bounds == null) {
      throw new InvalidInputException(
          subject + " needs a field's name and its bounds, or Bounds.none()", null);
    }
    Class<?> known = rules.javaType(field).orElse(null);
    if (known == null && (declared == null || !rules.mayWrite(List.of(field)))) {
      throw new InvalidInputException(
          subject
              + " is no top-level field that the codec knows. Give the name that it is stored under; with a codec of your own, give its Java type too",
          null);
    }
    Class<?> javaType = boxed(requireNonNull(known != null ? known : declared));
    if (declared != null && boxed(declared) != javaType) {
      throw new InvalidInputException(
          subject + " is a " + javaType.getSimpleName() + ", not a " + declared.getSimpleName(),
          null);
    }
    Long greatest = GREATEST.get(javaType);
    if (greatest == null && javaType != BigInteger.class && javaType != BigDecimal.class) {
      throw new InvalidInputException(
          subject
              + " is a "
              + javaType.getSimpleName()
              + ", which is no exact number; use a long, an int or a BigDecimal",
          null);
    }
    return new CounterField<>(
        type,
        field,
        bounds,
        greatest == null
            ? null
            : new Add.Range(BigDecimal.valueOf(-greatest - 1), BigDecimal.valueOf(greatest)),
        javaType != BigDecimal.class);
  }

  @Override
  public Amounts<T> by(BigDecimal amount) {
    BigDecimal checked = Numbers.checkInput(this, amount);
    BigDecimal exact = whole || checked.scale() < 0 ? Numbers.normalise(checked) : checked;
    if (whole && exact.scale() > 0) {
      throw new InvalidInputException(
          this + ": it holds whole numbers, so " + amount + " cannot be added", null);
    }
    return new CounterAmounts<>(List.of(this), Attributes.EMPTY.with(field, new Value.Num(exact)));
  }

  /** Returns the bound that a value is outside of. */
  Optional<OutOfBounds> refusal(BigDecimal value) {
    return bounds
        .min()
        .filter(min -> value.compareTo(min) < 0)
        .map(min -> new OutOfBounds(field, OutOfBounds.Side.MIN, min))
        .or(
            () ->
                bounds
                    .max()
                    .filter(max -> value.compareTo(max) > 0)
                    .map(max -> new OutOfBounds(field, OutOfBounds.Side.MAX, max)));
  }

  /**
   * Returns the part of a range that the bounds and the Java type allow, with ends of no greater
   * scale than that.
   */
  Add.Range within(Add.Range widest, int scale) {
    Add.Range typed = range == null ? widest : widest.and(range);
    int digits = whole ? 0 : scale;
    return new Add.Range(
        Numbers.normalise(
            typed
                .low()
                .max(bounds.min().orElse(typed.low()))
                .setScale(digits, RoundingMode.CEILING)),
        Numbers.normalise(
            typed
                .high()
                .min(bounds.max().orElse(typed.high()))
                .setScale(digits, RoundingMode.FLOOR)));
  }

  @Override
  public String toString() {
    return type + " counter '" + field + "'";
  }

  private static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }
}
