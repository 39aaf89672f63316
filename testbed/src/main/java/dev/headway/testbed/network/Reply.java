package dev.headway.testbed.network;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server's answer, real or made up. */
public final class Reply {
  final int status;
  final byte[] body;
  final @Nullable Instant date;

  private Reply(int status, byte[] body) {
    this(status, body, null);
  }

  Reply(int status, byte[] body, @Nullable Instant date) {
    this.date = date;
    this.status = status;
    this.body = body;
  }

  /** Returns a success with that body. */
  public static Reply ok(ObjectNode json) {
    return new Reply(200, Json.bytes(json));
  }

  /** Returns an error as DynamoDB sends it. */
  public static Reply error(int status, String code) {
    return new Reply(status, Json.bytes(errorBody(code)));
  }

  /** Returns an error with that message. */
  public static Reply error(int status, String code, String message) {
    return new Reply(status, Json.bytes(errorBody(code).put("message", message)));
  }

  /** Returns a cancelled transaction with a reason for each of its actions. */
  public static Reply cancelled(List<String> reasons) {
    ObjectNode json = errorBody("TransactionCanceledException");
    ArrayNode list = json.putArray("CancellationReasons");
    reasons.forEach(
        reason -> list.addObject().put("Code", reason).put("Message", "injected " + reason));
    return new Reply(400, Json.bytes(json));
  }

  /** Returns the same reply with that {@code Date} header, or with none. */
  public Reply withDate(@Nullable Instant other) {
    return new Reply(status, body, other);
  }

  /** Returns the same reply with another body. */
  public Reply with(ObjectNode other) {
    return new Reply(status, Json.bytes(other), date);
  }

  /** Returns whether the operation succeeded. */
  public boolean succeeded() {
    return status == 200;
  }

  /** Returns whether a condition failed or a transaction was cancelled. */
  public boolean conditionFailed() {
    return status == 400
        && json()
            .path("__type")
            .asText()
            .matches(".*(ConditionalCheckFailed|TransactionCanceled)Exception");
  }

  /** Returns a parsed copy of the body. */
  public ObjectNode json() {
    return Json.parse(body);
  }

  private static ObjectNode errorBody(String code) {
    return Json.object()
        .put("__type", "com.amazonaws.dynamodb.v20120810#" + code)
        .put("message", "injected");
  }
}
