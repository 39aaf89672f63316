package dev.headway.dynamodb;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Builds the expressions of one request. Every name and value goes through a placeholder, so users'
 * text is never parsed; the placeholders are short, so that the most fit in 4,096 bytes.
 */
final class Expression {
  private final Map<String, String> placeholders = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, AttributeValue> values = new HashMap<>();
  private final Map<String, @Nullable AttributeValue> changes = new LinkedHashMap<>();
  private final StringJoiner sets = clause("SET ");
  private final StringJoiner removes = clause(" REMOVE ");
  private final StringJoiner adds = clause(" ADD ");
  private final StringJoiner conditions = new StringJoiner(" AND ");

  String name(String attribute) {
    String placeholder =
        placeholders.computeIfAbsent(attribute, unseen -> "#" + Integer.toString(names.size(), 36));
    names.put(placeholder, attribute);
    return placeholder;
  }

  String value(AttributeValue value) {
    String placeholder = ":" + Integer.toString(values.size(), 36);
    values.put(placeholder, value);
    return placeholder;
  }

  /**
   * Sets an attribute, or removes it if the value is null. The last word on an attribute stands.
   */
  Expression set(String attribute, @Nullable AttributeValue value) {
    changes.put(attribute, value);
    return this;
  }

  Expression add(String attribute, AttributeValue amount) {
    adds.add(name(attribute) + " " + value(amount));
    return this;
  }

  Expression setIfAbsent(String attribute, AttributeValue value) {
    sets.add(name(attribute) + "=if_not_exists(" + name(attribute) + "," + value(value) + ")");
    return this;
  }

  /** Appends to a list, which may be absent. */
  Expression append(String attribute, List<AttributeValue> elements) {
    sets.add(
        name(attribute)
            + "=list_append(if_not_exists("
            + name(attribute)
            + ","
            + value(AttributeValue.fromL(List.of()))
            + "),"
            + value(AttributeValue.fromL(elements))
            + ")");
    return this;
  }

  /** Removes one element of a list. */
  Expression remove(String attribute, int index) {
    removes.add(name(attribute) + "[" + index + "]");
    return this;
  }

  Expression when(String condition) {
    conditions.add(condition);
    return this;
  }

  /** Requires an attribute to have that value, or to be absent if it is null. */
  Expression whenEqual(String attribute, @Nullable AttributeValue value) {
    return value == null ? whenAbsent(attribute) : when(name(attribute) + "=" + value(value));
  }

  /** Requires an item to be absent, which it is if it lacks that key, or to have that value. */
  Expression whenNoItemOrEqual(String key, String attribute, AttributeValue value) {
    return when(
        "attribute_not_exists(" + name(key) + ") OR " + name(attribute) + "=" + value(value));
  }

  Expression whenAtMost(String attribute, long number) {
    return when(name(attribute) + "<=" + value(Item.number(number)));
  }

  Expression whenAbsent(String attribute) {
    return when("attribute_not_exists(" + name(attribute) + ")");
  }

  Expression whenPresent(String attribute) {
    return when("attribute_exists(" + name(attribute) + ")");
  }

  Expression whenBetween(String attribute, String low, String high) {
    return when(
        name(attribute) + " BETWEEN " + value(Item.text(low)) + " AND " + value(Item.text(high)));
  }

  /**
   * Requires a number from one to another. BETWEEN would do, but moto takes a 0 in it for no value,
   * and fails on another type.
   */
  Expression whenNumber(String attribute, AttributeValue low, AttributeValue high) {
    return when("attribute_type(" + name(attribute) + "," + value(Item.text("N")) + ")")
        .when(name(attribute) + ">=" + value(low))
        .when(name(attribute) + "<=" + value(high));
  }

  /** Returns the update expression. It is asked for once, before the names and the values. */
  String update() {
    changes.forEach(
        (attribute, value) -> {
          if (value == null) {
            removes.add(name(attribute));
          } else {
            sets.add(name(attribute) + "=" + value(value));
          }
        });
    return (sets + "" + removes + adds).strip();
  }

  /** Returns the attributes that are set, as an item to put in place of an update. */
  Map<String, AttributeValue> item() {
    Map<String, AttributeValue> item = new HashMap<>();
    changes.forEach((attribute, value) -> item.compute(attribute, (name, none) -> value));
    return item;
  }

  String condition() {
    return conditions.toString();
  }

  Map<String, String> names() {
    return names;
  }

  /** Returns the values, or null if there are none: DynamoDB refuses an empty map. */
  @Nullable Map<String, AttributeValue> values() {
    return values.isEmpty() ? null : values;
  }

  private static StringJoiner clause(String keyword) {
    return new StringJoiner(",", keyword, "").setEmptyValue("");
  }
}
