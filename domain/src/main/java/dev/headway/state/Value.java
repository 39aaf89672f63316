package dev.headway.state;

import dev.headway.internal.scalars.Numbers;
import dev.headway.internal.scalars.Utf8;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable value of one of DynamoDB's types. A map is {@link Attributes}.
 *
 * <p>Constructors throw {@link IllegalArgumentException} for what DynamoDB cannot hold.
 *
 * <p>The types that a set can hold are {@link Comparable}, which keeps a {@link java.util.HashSet}
 * fast when many of them have one hash code.
 */
public sealed interface Value
    permits Value.Text,
        Value.Num,
        Value.Bytes,
        Value.Bool,
        Value.Null,
        Value.ListOf,
        Value.SetOf,
        Attributes {

  /** DynamoDB's limit on lists and maps inside each other, the item itself included. */
  int MAX_DEPTH = 32;

  /** Returns the bytes that DynamoDB counts for this value, never fewer. */
  long bytes();

  /** Returns about how much heap this value takes, by which caches and queues are bounded. */
  default long footprint() {
    return 64 + 2 * bytes();
  }

  /** Returns how many lists and maps lie inside each other here: 0 for a scalar or a set. */
  default int depth() {
    return 0;
  }

  /** Returns whether a number in this value has a scale that DynamoDB would drop, as 10.50 has. */
  default boolean hasScale() {
    return false;
  }

  /**
   * Returns this value with its numbers as DynamoDB returns them: 10.5 for 10.50, and 100 for 1E+2.
   */
  default Value normalised() {
    return this;
  }

  /** A string. */
  final class Text implements Value, Comparable<Text> {
    private final String value;
    private final long bytes;

    /** Wraps {@code value}, which must hold no lone surrogate. */
    public Text(String value) {
      this.value = value;
      this.bytes = Utf8.length(value);
    }

    /** Returns the string. */
    public String value() {
      return value;
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public int compareTo(Text other) {
      return value.compareTo(other.value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Text text && value.equals(text.value);
    }

    @Override
    public int hashCode() {
      return value.hashCode();
    }

    @Override
    public String toString() {
      return '"' + value + '"';
    }
  }

  /**
   * A number with its scale, so that 10.50 and 10.5 are not equal, as for {@link BigDecimal}.
   *
   * @param value at most 38 significant digits, of a magnitude from 1E-130 to under 1E+126, with a
   *     scale from -125 to 999
   */
  record Num(BigDecimal value) implements Value, Comparable<Num> {
    /** Checks the number. It is never rounded. */
    public Num {
      Numbers.check(value);
    }

    /** Returns the number for {@code value}. */
    public static Num of(long value) {
      return new Num(BigDecimal.valueOf(value));
    }

    /** Orders by size, and then by scale. */
    @Override
    public int compareTo(Num other) {
      int order = value.compareTo(other.value);
      return order != 0 ? order : Integer.compare(value.scale(), other.value.scale());
    }

    @Override
    public boolean hasScale() {
      return Numbers.hasScale(value);
    }

    @Override
    public Num normalised() {
      return hasScale() ? new Num(Numbers.normalise(value)) : this;
    }

    @Override
    public long bytes() {
      return Numbers.bytes(value);
    }
  }

  /** Binary data. */
  final class Bytes implements Value, Comparable<Bytes> {
    private final byte[] value;

    /** Copies {@code value}. */
    public Bytes(byte[] value) {
      this.value = value.clone();
    }

    /** Returns a copy of the data. */
    public byte[] value() {
      return value.clone();
    }

    @Override
    public long bytes() {
      return value.length;
    }

    @Override
    public int compareTo(Bytes other) {
      return Arrays.compare(value, other.value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Bytes bytes && Arrays.equals(value, bytes.value);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(value);
    }

    @Override
    public String toString() {
      return "Bytes[" + value.length + "]";
    }
  }

  /**
   * A boolean.
   *
   * @param value the boolean
   */
  record Bool(boolean value) implements Value {
    @Override
    public long bytes() {
      return 1;
    }
  }

  /** An explicit null. */
  enum Null implements Value {
    /** The only null. */
    INSTANCE;

    @Override
    public long bytes() {
      return 1;
    }
  }

  /** An ordered list of values of any type. */
  final class ListOf implements Value {
    private final List<Value> values;
    private final long bytes;
    private final long footprint;
    private final int depth;
    private final boolean hasScale;

    /** Copies {@code values}. */
    public ListOf(List<? extends Value> values) {
      this.values = List.copyOf(values);
      Measure measure = Measure.of(this.values);
      this.bytes = measure.bytes();
      this.footprint = measure.footprint();
      this.depth = measure.depth();
      this.hasScale = measure.hasScale();
    }

    /** Returns the elements. */
    public List<Value> values() {
      return values;
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public long footprint() {
      return footprint;
    }

    @Override
    public int depth() {
      return depth;
    }

    @Override
    public boolean hasScale() {
      return hasScale;
    }

    @Override
    public ListOf normalised() {
      return hasScale ? new ListOf(values.stream().map(Value::normalised).toList()) : this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ListOf list && values.equals(list.values);
    }

    @Override
    public int hashCode() {
      return values.hashCode();
    }

    @Override
    public String toString() {
      return values.toString();
    }
  }

  /**
   * A string set, a number set or a binary set. Stores keep no order, so it is always sorted.
   *
   * @param values at least one value; all {@link Text}, all {@link Num} or all {@link Bytes}
   */
  record SetOf(Set<Value> values) implements Value {
    /** Copies and checks the values. */
    public SetOf {
      if (values.isEmpty()) {
        throw new IllegalArgumentException("DynamoDB has no empty set; use an empty list");
      }
      Value first = values.iterator().next();
      boolean scalar = first instanceof Text || first instanceof Num || first instanceof Bytes;
      for (Value value : values) {
        if (!scalar || value.getClass() != first.getClass()) {
          throw new IllegalArgumentException(
              "a set holds only strings, only numbers or only bytes");
        }
      }
      List<Value> ordered = values.stream().sorted(SetOf::compare).toList();
      for (int i = 1; i < ordered.size(); i++) {
        if (compare(ordered.get(i - 1), ordered.get(i)) == 0) {
          throw new IllegalArgumentException(
              "two elements would be stored as the same value, as 1.0 and 1.00 are");
        }
      }
      Set<Value> sorted = new LinkedHashSet<>(ordered);
      values = Collections.unmodifiableSet(sorted);
    }

    private static int compare(Value left, Value right) {
      if (left instanceof Text text) {
        return text.compareTo((Text) right);
      }
      return left instanceof Num number
          ? number.value.compareTo(((Num) right).value)
          : ((Bytes) left).compareTo((Bytes) right);
    }

    @Override
    public long bytes() {
      return Measure.of(values).bytes();
    }

    @Override
    public long footprint() {
      return Measure.of(values).footprint();
    }

    @Override
    public boolean hasScale() {
      return values.iterator().next() instanceof Num && values.stream().anyMatch(Value::hasScale);
    }

    @Override
    public SetOf normalised() {
      return hasScale()
          ? new SetOf(values.stream().map(Value::normalised).collect(Collectors.toSet()))
          : this;
    }
  }
}
