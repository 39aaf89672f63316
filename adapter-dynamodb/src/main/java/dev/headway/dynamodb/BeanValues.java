package dev.headway.dynamodb;

import dev.headway.internal.encoding.SizeBudget;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.AttributeConverter;
import software.amazon.awssdk.enhanced.dynamodb.EnhancedType;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Converts between a bean's attribute values and the domain's. The attribute's Java type decides
 * whether a number has a scale, and in which notation its converter can parse it.
 */
final class BeanValues {
  private BeanValues() {}

  /** Returns the Java type of an attribute, or null if the schema does not say. */
  static @Nullable EnhancedType<?> typeOf(TableSchema<?> schema, String name) {
    try {
      AttributeConverter<?> converter = schema.converterForAttribute(name);
      return converter == null ? null : converter.type();
    } catch (UnsupportedOperationException e) {
      return null;
    }
  }

  /**
   * Returns the domain's value.
   *
   * @throws IllegalArgumentException naming the field, for what DynamoDB cannot hold
   */
  static Value fromSdk(String path, AttributeValue value, @Nullable EnhancedType<?> type) {
    if (value.hasM()) {
      Map<String, Value> fields = new HashMap<>();
      value
          .m()
          .forEach(
              (name, field) ->
                  fields.put(name, fromSdk(path + "." + name, field, inside(type, name))));
      return named(path, () -> Attributes.of(fields));
    }
    if (value.hasL()) {
      List<Value> elements = new ArrayList<>();
      value
          .l()
          .forEach(
              element ->
                  elements.add(
                      fromSdk(path + "[" + elements.size() + "]", element, content(type))));
      return named(path, () -> new Value.ListOf(elements));
    }
    Value converted = named(path, () -> Values.fromSdk(value));
    return hasNoScale(value.hasNs() ? content(type) : type) ? converted.normalised() : converted;
  }

  /** Spends the least that the value takes, without converting it. */
  static void count(AttributeValue value, SizeBudget budget) {
    if (value.hasM() || value.hasL()) {
      budget.spendContainer(value.m().size() + value.l().size());
      value.m().keySet().forEach(name -> budget.spend(name.length()));
      value.m().values().forEach(field -> count(field, budget));
      value.l().forEach(element -> count(element, budget));
    } else if (value.s() != null) {
      budget.spend(value.s().length());
    } else if (value.b() != null) {
      budget.spend(value.b().asByteArrayUnsafe().length);
    } else {
      budget.spend(1 + 2L * value.ns().size());
      value.ss().forEach(text -> budget.spend(1L + text.length()));
      value.bs().forEach(bytes -> budget.spend(1L + bytes.asByteArrayUnsafe().length));
    }
  }

  static AttributeValue toSdk(Value value, @Nullable EnhancedType<?> type) {
    if (value instanceof Attributes map) {
      Map<String, AttributeValue> fields = new HashMap<>();
      map.forEach((name, field) -> fields.put(name, toSdk(field, inside(type, name))));
      return AttributeValue.fromM(fields);
    } else if (value instanceof Value.ListOf list) {
      return AttributeValue.fromL(
          list.values().stream().map(element -> toSdk(element, content(type))).toList());
    } else if (value instanceof Value.SetOf set
        && set.values().iterator().next() instanceof Value.Num) {
      return AttributeValue.fromNs(
          set.values().stream().map(number -> digits((Value.Num) number, content(type))).toList());
    }
    return value instanceof Value.Num number
        ? AttributeValue.fromN(digits(number, type))
        : Values.toSdk(value);
  }

  /** Returns false if a value of that type is known to have nothing at the path. */
  static boolean mayHold(@Nullable EnhancedType<?> type, List<String> path) {
    if (type == null || path.isEmpty()) {
      return true;
    }
    if (Collection.class.isAssignableFrom(type.rawClass())) {
      return mayHold(content(type), path);
    }
    String name = path.get(0);
    return name.equals("*")
        || (type.tableSchema().map(bean -> bean.attributeNames().contains(name)).orElse(true)
            && mayHold(inside(type, name), path.subList(1, path.size())));
  }

  /** Runs a conversion, and names the field if it fails. */
  static <V> V named(String path, Supplier<V> conversion) {
    try {
      return conversion.get();
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("field '" + path + "': " + e.getMessage(), e);
    }
  }

  /** DynamoDB returns no exponents, so only the converter of BigDecimal is sure to take one. */
  private static String digits(Value.Num number, @Nullable EnhancedType<?> type) {
    if (type != null && type.rawClass() == BigDecimal.class) {
      return number.value().toString();
    }
    return (hasNoScale(type) ? number.normalised() : number).value().toPlainString();
  }

  /** An application's own type may well wrap a BigDecimal, so only the JDK's are known. */
  private static boolean hasNoScale(@Nullable EnhancedType<?> type) {
    return type != null
        && type.rawClass() != BigDecimal.class
        && type.rawClass().getPackageName().startsWith("java.");
  }

  private static @Nullable EnhancedType<?> inside(@Nullable EnhancedType<?> type, String name) {
    return type != null && type.tableSchema().isPresent()
        ? typeOf(type.tableSchema().get(), name)
        : content(type);
  }

  /** Returns the type of a collection's elements or a map's values. */
  private static @Nullable EnhancedType<?> content(@Nullable EnhancedType<?> type) {
    List<EnhancedType<?>> parameters = type == null ? null : type.rawClassParameters();
    return parameters == null || parameters.isEmpty()
        ? null
        : parameters.get(parameters.size() - 1);
  }
}
