package dev.headway.testbed.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.StringTokenizer;

/** The sizes that DynamoDB bills, from values in its JSON form. */
final class ItemSizes {
  private static final int UNIT_BYTES = 1024;

  /** An attribute's size, its name included, and a hash of its value. */
  record Attribute(int bytes, int hash) {
    Attribute(String name, JsonNode typed) {
      this(text(name) + value(typed), typed.hashCode());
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

  /** Returns the sizes after an update. A computed value counts as its last operand. */
  static Map<String, Attribute> updated(Map<String, Attribute> before, JsonNode update) {
    Map<String, Attribute> after = new HashMap<>(before);
    after.putAll(of(update.get("Key")));
    boolean removing = false;
    String target = null;
    int depth = 0;
    StringTokenizer tokens =
        new StringTokenizer(update.path("UpdateExpression").asText(), " =+,()", true);
    while (tokens.hasMoreTokens()) {
      String token = tokens.nextToken();
      switch (token) {
        case "SET", "ADD", "REMOVE" -> {
          removing = token.equals("REMOVE");
          target = null;
        }
        case "(" -> depth++;
        case ")" -> depth--;
        case "," -> target = depth == 0 ? null : target;
        case " ", "=", "+" -> {}
        default -> {
          if (target == null) {
            target = update.path("ExpressionAttributeNames").path(token).asText(token);
            if (removing) {
              after.remove(target);
            }
          } else if (token.startsWith(":")) {
            after.put(
                target, new Attribute(target, update.get("ExpressionAttributeValues").get(token)));
          }
        }
      }
    }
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
