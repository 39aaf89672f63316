package dev.headway.testbed.network;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One HTTP attempt at a DynamoDB operation. */
public final class Request {
  private final String operation;
  final byte[] body;
  final Instant signedAt;
  private @Nullable ObjectNode json;

  Request(String operation, byte[] body, Instant signedAt) {
    this.signedAt = signedAt;
    this.operation = operation;
    this.body = body;
  }

  /** Returns the operation's name, such as {@code UpdateItem}. */
  public String operation() {
    return operation;
  }

  /** Returns the parsed body, which must not be changed. */
  public synchronized ObjectNode json() {
    if (json == null) {
      json = Json.parse(body);
    }
    return json;
  }

  /** Returns the same operation with another body. */
  public Request with(ObjectNode other) {
    return new Request(operation, Json.bytes(other), signedAt);
  }

  /** Returns whether it changes items. */
  public boolean writes() {
    return isCommit() || operation.equals("BatchWriteItem");
  }

  /** Returns whether it is a write of the kind that can have a condition. */
  public boolean isCommit() {
    return switch (operation) {
      case "UpdateItem", "PutItem", "DeleteItem", "TransactWriteItems" -> true;
      default -> false;
    };
  }

  /** Returns the part of the body for each item that it writes or checks, in order. */
  List<JsonNode> itemWrites() {
    return switch (operation) {
      case "TransactWriteItems" -> unwrap(json().get("TransactItems"));
      case "BatchWriteItem" -> unwrap(json().get("RequestItems").elements().next());
      default -> writes() ? List.of(json()) : List.of();
    };
  }

  /** Returns the partition key of one of {@link #itemWrites}. */
  static String partitionOf(JsonNode write) {
    return keyPart(write, "PK");
  }

  /** Returns the whole key of one of {@link #itemWrites}. */
  static String itemOf(JsonNode write) {
    return partitionOf(write) + '\0' + keyPart(write, "SK");
  }

  private static String keyPart(JsonNode write, String name) {
    return write.path(write.has("Item") ? "Item" : "Key").path(name).path("S").asText();
  }

  private static List<JsonNode> unwrap(JsonNode actions) {
    return actions.valueStream().map(action -> action.elements().next()).toList();
  }
}
