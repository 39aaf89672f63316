package dev.headway.testbed.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sizes that DynamoDB bills, from values in its JSON form. */
final class ItemSizes {
  private static final int UNIT_BYTES = 1024;

  /**
   * An attribute's size, its name included, and what later updates build on.
   *
   * @param hash of its value
   * @param number its value, if that is one
   * @param elements the size of each, if it is a list
   */
  record Attribute(int bytes, int hash, @Nullable BigDecimal number, List<Integer> elements) {
    Attribute(String name, JsonNode typed) {
      this(
          text(name) + value(typed),
          typed.hashCode(),
          typed.has("N") ? new BigDecimal(typed.get("N").asText()) : null,
          typed.path("L").valueStream().map(element -> 1 + value(element)).toList());
    }

    Attribute plus(String name, Attribute operand) {
      return number == null || operand.number == null
          ? operand
          : new Attribute(name, Json.object().put("N", number.add(operand.number).toString()));
    }

    Attribute appending(Attribute list) {
      return new Attribute(
          bytes + list.elements.stream().mapToInt(size -> size).sum(),
          31 * hash + list.hash,
          null,
          Stream.concat(elements.stream(), list.elements.stream()).toList());
    }

    Attribute without(Set<Integer> indexes) {
      List<Integer> kept =
          IntStream.range(0, elements.size())
              .filter(index -> !indexes.contains(index))
              .mapToObj(elements::get)
              .toList();
      return new Attribute(
          bytes
              - indexes.stream()
                  .filter(index -> index < elements.size())
                  .mapToInt(elements::get)
                  .sum(),
          hash + 1,
          null,
          kept);
    }
  }

  private ItemSizes() {}

  /** Returns the write units of an item with these attributes. */
  static int units(Map<String, Attribute> item) {
    return Math.max(1, (total(item) + UNIT_BYTES - 1) / UNIT_BYTES);
  }

  static Map<String, Attribute> of(JsonNode item) {
    Map<String, Attribute> sizes = new HashMap<>();
    item.properties()
        .forEach(
            field -> sizes.put(field.getKey(), new Attribute(field.getKey(), field.getValue())));
    return sizes;
  }

  /**
   * Returns the sizes after an update. It follows ADD, list_append and the removal of list
   * elements; any other computed value counts as its last operand.
   */
  static Map<String, Attribute> updated(Map<String, Attribute> before, JsonNode update) {
    Map<String, Attribute> after = new HashMap<>(before);
    after.putAll(of(update.get("Key")));
    Map<String, Set<Integer>> removed = new HashMap<>();
    String clause = "";
    String target = null;
    boolean appends = false;
    int depth = 0;
    StringTokenizer tokens =
        new StringTokenizer(update.path("UpdateExpression").asText(), " =+,()", true);
    while (tokens.hasMoreTokens()) {
      String token = tokens.nextToken();
      switch (token) {
        case "SET", "ADD", "REMOVE" -> {
          clause = token;
          target = null;
        }
        case "(" -> depth++;
        case ")" -> depth--;
        case "," -> target = depth == 0 ? null : target;
        case "list_append" -> appends = true;
        case " ", "=", "+" -> {}
        default -> {
          if (target == null) {
            int bracket = token.indexOf('[');
            String name = bracket < 0 ? token : token.substring(0, bracket);
            target = update.path("ExpressionAttributeNames").path(name).asText(name);
            appends = false;
            if (clause.equals("REMOVE") && bracket < 0) {
              after.remove(target);
            } else if (clause.equals("REMOVE")) {
              removed
                  .computeIfAbsent(target, any -> new HashSet<>())
                  .add(Integer.valueOf(token.substring(bracket + 1, token.indexOf(']'))));
            }
          } else if (token.startsWith(":")) {
            Attribute operand =
                new Attribute(target, update.get("ExpressionAttributeValues").get(token));
            Attribute old = after.get(target);
            after.put(
                target,
                old == null
                    ? operand
                    : appends
                        ? old.appending(operand)
                        : clause.equals("ADD") ? old.plus(target, operand) : operand);
          }
        }
      }
    }
    removed.forEach(
        (name, indexes) -> after.computeIfPresent(name, (any, list) -> list.without(indexes)));
    return after;
  }

  private static int total(Map<String, Attribute> sizes) {
    return sizes.values().stream().mapToInt(Attribute::bytes).sum();
  }

  private static int value(JsonNode typed) {
    Map.Entry<String, JsonNode> only = typed.properties().iterator().next();
    JsonNode value = only.getValue();
    return switch (only.getKey()) {
      case "M" -> 3 + value.size() + total(of(value));
      case "L" -> 3 + value.size() + value.valueStream().mapToInt(ItemSizes::value).sum();
      case "SS", "NS", "BS" ->
          value.valueStream().mapToInt(each -> scalar(only.getKey().substring(0, 1), each)).sum();
      default -> scalar(only.getKey(), value);
    };
  }

  private static int scalar(String type, JsonNode value) {
    return switch (type) {
      case "S" -> text(value.asText());
      case "N" -> (new BigDecimal(value.asText()).stripTrailingZeros().precision() + 1) / 2 + 1;
      case "B" -> Base64.getDecoder().decode(value.asText()).length;
      default -> 1;
    };
  }

  private static int text(String text) {
    return text.getBytes(UTF_8).length;
  }
}
