package dev.headway.dynamodb;

import dev.headway.errors.DamagedDataException;
import java.time.DateTimeException;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads and makes the plain attributes of an item. A malformed one is an illegal argument. */
final class Item {
  private Item() {}

  static AttributeValue text(String text) {
    return AttributeValue.fromS(text);
  }

  static AttributeValue number(long number) {
    return AttributeValue.fromN(Long.toString(number));
  }

  static String text(Map<String, AttributeValue> item, String name) {
    return get(item, name, AttributeValue::s);
  }

  static String text(Map<String, AttributeValue> item, String name, String ifAbsent) {
    return item.containsKey(name) ? text(item, name) : ifAbsent;
  }

  static long number(Map<String, AttributeValue> item, String name) {
    return Long.parseLong(get(item, name, AttributeValue::n));
  }

  static long number(Map<String, AttributeValue> item, String name, long ifAbsent) {
    return item.containsKey(name) ? number(item, name) : ifAbsent;
  }

  /** Adds a number, unless it is the one that its absence stands for. */
  static void putUnless(Map<String, AttributeValue> item, String name, long number, long ifAbsent) {
    if (number != ifAbsent) {
      item.put(name, number(number));
    }
  }

  static byte[] bytes(Map<String, AttributeValue> item, String name) {
    return get(item, name, AttributeValue::b).asByteArrayUnsafe();
  }

  static boolean isKind(Map<String, AttributeValue> item, String kind) {
    AttributeValue value = item.get(Attribute.KIND);
    return value != null && kind.equals(value.s());
  }

  /** Runs {@code parser}, and reports a malformed item as damage to that record. */
  static <T> T parse(Object subject, String what, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException
        | IndexOutOfBoundsException
        | ArithmeticException
        | DateTimeException e) {
      throw new DamagedDataException(subject + ": " + what + " is malformed: " + e.getMessage(), e);
    }
  }

  private static <T> T get(
      Map<String, AttributeValue> item, String name, Function<AttributeValue, @Nullable T> type) {
    AttributeValue value = item.get(name);
    T typed = value == null ? null : type.apply(value);
    if (typed == null) {
      throw new IllegalArgumentException("attribute " + name + " is missing or has another type");
    }
    return typed;
  }
}
