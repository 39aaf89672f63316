package dev.headway.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Users' values in an item, with the scales that DynamoDB drops from numbers in one attribute
 * beside them. An entry there names its attribute by a checksum of the name and the numbers, so it
 * lapses when other code changes one of them.
 */
final class Scales {
  /** Stands for {@link Attribute#SCALE} inside one of the library's own maps. */
  private static final String NESTED = "@scale";

  private Scales() {}

  /** Returns the attributes of an item that holds {@code state}. */
  static Map<String, AttributeValue> toItem(Attributes state) {
    return toItem(state, Attribute.SCALE);
  }

  /** Returns an item's attributes, but for those that are {@code leftOut}. */
  static Attributes fromItem(Map<String, AttributeValue> item, Predicate<String> leftOut) {
    return restore(Values.fromItem(item, leftOut), Item.text(item, Attribute.SCALE, ""));
  }

  /** Returns a map that holds its own scales, so that an index which projects it has them too. */
  static AttributeValue toMap(Attributes map) {
    return AttributeValue.fromM(toItem(map, NESTED));
  }

  /** Reads what {@link #toMap} made; empty if there is no value. */
  static Attributes fromMap(@Nullable AttributeValue value) {
    if (value == null) {
      return Attributes.EMPTY;
    }
    Attributes map = Values.fromItem(value.m(), name -> false);
    return map.get(NESTED) instanceof Value.Text scales
        ? restore(map.with(NESTED, null), scales.value())
        : map.normalised();
  }

  /** Returns the attribute that lists the scales in {@code state}; null if it has none. */
  static @Nullable AttributeValue describe(Attributes state) {
    if (!state.hasScale()) {
      return null;
    }
    StringJoiner entries = new StringJoiner(" ");
    state.forEach(
        (name, value) -> {
          if (value.hasScale()) {
            entries.add(entry(name, numbers(value).toList()));
          }
        });
    return Item.text(entries.toString());
  }

  private static Map<String, AttributeValue> toItem(Attributes state, String attribute) {
    Map<String, AttributeValue> item = Values.toItem(state.normalised());
    AttributeValue scales = describe(state);
    if (scales != null) {
      item.put(attribute, scales);
    }
    return item;
  }

  /** Each scale follows the count of numbers without one since the last. */
  private static String entry(String name, List<Value.Num> numbers) {
    StringJoiner entry = new StringJoiner(",", checksum(name, numbers) + "=", "");
    int skipped = 0;
    for (Value.Num number : numbers) {
      if (number.hasScale()) {
        entry.add(skipped + ":" + number.value().scale());
        skipped = 0;
      } else {
        skipped++;
      }
    }
    return entry.toString();
  }

  private static Attributes restore(Attributes stored, String described) {
    Attributes plain = stored.normalised();
    if (described.isEmpty()) {
      return plain;
    }
    Map<String, String> entries = new HashMap<>();
    for (String entry : described.split(" ", -1)) {
      String[] sides = entry.split("=", 2);
      entries.put(sides[0], sides[1]);
    }
    Attributes.Builder restored = Attributes.builder(plain.size());
    plain.forEach(
        (name, value) -> {
          List<Value.Num> numbers = numbers(value).toList();
          String scales = numbers.isEmpty() ? null : entries.get(checksum(name, numbers));
          restored.put(name, scales == null ? value : replaced(value, scaled(numbers, scales)));
        });
    return restored.build();
  }

  private static Iterator<Value.Num> scaled(List<Value.Num> numbers, String scales) {
    List<Value.Num> scaled = new ArrayList<>(numbers);
    int index = -1;
    for (String pair : scales.split(",", -1)) {
      String[] sides = pair.split(":", 2);
      index += 1 + Integer.parseInt(sides[0]);
      scaled.set(
          index, new Value.Num(numbers.get(index).value().setScale(Short.parseShort(sides[1]))));
    }
    return scaled.iterator();
  }

  /** Returns the value with the next of {@code numbers} in the place of each of its own. */
  private static Value replaced(Value value, Iterator<Value.Num> numbers) {
    if (value instanceof Value.Num) {
      return numbers.next();
    }
    if (value instanceof Attributes map) {
      Attributes.Builder copy = Attributes.builder(map.size());
      map.forEach((name, inner) -> copy.put(name, replaced(inner, numbers)));
      return copy.build();
    }
    List<Value> elements = new ArrayList<>();
    children(value).forEach(inner -> elements.add(replaced(inner, numbers)));
    if (value instanceof Value.SetOf) {
      return new Value.SetOf(new HashSet<>(elements));
    }
    return value instanceof Value.ListOf ? new Value.ListOf(elements) : value;
  }

  private static Stream<Value.Num> numbers(Value value) {
    return value instanceof Value.Num number
        ? Stream.of(number)
        : children(value).stream().flatMap(Scales::numbers);
  }

  private static Collection<Value> children(Value value) {
    if (value instanceof Attributes map) {
      return map.toMap().values();
    }
    if (value instanceof Value.SetOf set) {
      return set.values();
    }
    return value instanceof Value.ListOf list ? list.values() : List.of();
  }

  private static String checksum(String name, List<Value.Num> numbers) {
    CRC32C crc = new CRC32C();
    crc.update(name.getBytes(UTF_8));
    numbers.forEach(
        number -> crc.update((" " + number.normalised().value().toPlainString()).getBytes(UTF_8)));
    return Long.toString(crc.getValue(), Character.MAX_RADIX);
  }
}
