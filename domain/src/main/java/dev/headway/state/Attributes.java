package dev.headway.state;

import dev.headway.internal.scalars.Utf8;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An immutable map from names to values, in name order: a record's state, or a map inside it. */
public final class Attributes implements Value {
  /** No attributes. */
  public static final Attributes EMPTY = builder(0).build();

  private static final int MAX_NAME_BYTES = 65_535;

  private final String[] names;
  private final Value[] values;
  private final long bytes;
  private final long footprint;
  private final int depth;
  private final boolean hasScale;

  private Attributes(String[] names, Value[] values) {
    this.names = names;
    this.values = values;
    Measure measure = new Measure();
    for (int i = 0; i < names.length; i++) {
      if (names[i].isEmpty()) {
        throw new IllegalArgumentException("DynamoDB has no empty attribute name or map key");
      }
      if (names[i].length() > MAX_NAME_BYTES / 3 && Utf8.length(names[i]) > MAX_NAME_BYTES) {
        throw new IllegalArgumentException(
            "a name or map key is over " + MAX_NAME_BYTES + " bytes");
      }
      measure.add(names[i], values[i]);
    }
    this.bytes = measure.bytes();
    this.footprint = measure.footprint();
    this.depth = measure.depth();
    this.hasScale = measure.hasScale();
  }

  /** Returns a copy of {@code values}. */
  public static Attributes of(Map<String, ? extends Value> values) {
    Builder builder = builder(values.size());
    values.forEach(builder::put);
    return builder.build();
  }

  /** Returns a builder with room for {@code expectedSize} attributes. */
  public static Builder builder(int expectedSize) {
    return new Builder(expectedSize);
  }

  /** Returns the value of that name, or null if there is none. */
  public @Nullable Value get(String name) {
    int index = Arrays.binarySearch(names, name);
    return index < 0 ? null : values[index];
  }

  /**
   * Returns the value of that name.
   *
   * @throws IllegalArgumentException if there is none, or it has another type
   */
  public <V extends Value> V get(String name, Class<V> type) {
    Value value = get(name);
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException(
          "attribute '" + name + "' is missing or is no " + type.getSimpleName());
    }
    return type.cast(value);
  }

  /** Returns the string of that name, like {@link #get(String, Class)}. */
  public String text(String name) {
    return get(name, Text.class).value();
  }

  /** Returns the whole number of that name, like {@link #get(String, Class)}. */
  public long number(String name) {
    try {
      return get(name, Num.class).value().longValueExact();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("attribute '" + name + "' is no whole number", e);
    }
  }

  /** Returns a copy with that attribute set, or removed if the value is null. */
  public Attributes with(String name, @Nullable Value value) {
    Builder copy = builder(size() + 1);
    without(name::equals).forEach(copy::put);
    return (value == null ? copy : copy.put(name, value)).build();
  }

  /** Returns the attributes whose names do not match. */
  public Attributes without(Predicate<String> unwanted) {
    if (Arrays.stream(names).noneMatch(unwanted)) {
      return this;
    }
    Builder copy = builder(size());
    forEach(
        (name, value) -> {
          if (!unwanted.test(name)) {
            copy.put(name, value);
          }
        });
    return copy.build();
  }

  /** Returns the number of attributes. */
  public int size() {
    return names.length;
  }

  /** Returns the name at {@code index}, counting in {@link String#compareTo} order. */
  public String name(int index) {
    return names[index];
  }

  /** Returns the value that belongs to {@link #name(int)}. */
  public Value value(int index) {
    return values[index];
  }

  /** Hands each attribute to {@code action}, in name order. */
  public void forEach(BiConsumer<String, Value> action) {
    for (int i = 0; i < names.length; i++) {
      action.accept(names[i], values[i]);
    }
  }

  /** Returns the attributes as an unmodifiable map. */
  public Map<String, Value> toMap() {
    Map<String, Value> map = new LinkedHashMap<>();
    forEach(map::put);
    return Collections.unmodifiableMap(map);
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
  public Attributes normalised() {
    return hasScale
        ? new Attributes(names, Arrays.stream(values).map(Value::normalised).toArray(Value[]::new))
        : this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Attributes that
        && bytes == that.bytes
        && Arrays.equals(names, that.names)
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(names) + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return toMap().toString();
  }

  /** Collects attributes. It is fastest when they come in name order. */
  public static final class Builder {
    private String[] names;
    private Value[] values;
    private int size;
    private boolean ordered = true;

    private Builder(int capacity) {
      names = new String[capacity];
      values = new Value[capacity];
    }

    /** Adds an attribute, in place of any earlier one of that name. */
    public Builder put(String name, Value value) {
      if (size == names.length) {
        names = Arrays.copyOf(names, 2 * size + 1);
        values = Arrays.copyOf(values, names.length);
      }
      ordered &= size == 0 || names[size - 1].compareTo(name) < 0;
      names[size] = name;
      values[size++] = value;
      return this;
    }

    /** Adds a string. */
    public Builder put(String name, String text) {
      return put(name, new Text(text));
    }

    /** Adds a whole number. */
    public Builder put(String name, long number) {
      return put(name, Num.of(number));
    }

    /**
     * Returns the attributes.
     *
     * @throws IllegalArgumentException if a name is empty or the nesting is too deep
     */
    public Attributes build() {
      if (!ordered) {
        Map<String, Value> sorted = new TreeMap<>();
        for (int i = 0; i < size; i++) {
          sorted.put(names[i], values[i]);
        }
        return of(sorted);
      }
      // Full arrays are safe to share, since a further put would replace them.
      return size == names.length
          ? new Attributes(names, values)
          : new Attributes(Arrays.copyOf(names, size), Arrays.copyOf(values, size));
    }
  }
}
