package dev.headway.testbed.network;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** What AWS and its network do, and emulators do not. */
public final class Faults {
  private Faults() {}

  /** Adds half of a round trip on the way there and half on the way back. */
  public static Link delay(Duration roundTrip) {
    long half = roundTrip.toNanos() / 2;
    return (request, next) -> {
      sleep(half);
      Reply reply = next.send(request);
      sleep(half);
      return reply;
    };
  }

  /** Moves the {@code Date} header of every reply, as if the server's clock were that far ahead. */
  public static Link shiftDate(Duration ahead) {
    return (request, next) -> {
      Reply reply = next.send(request);
      return reply.withDate(Objects.requireNonNullElseGet(reply.date, Instant::now).plus(ahead));
    };
  }

  /** Does as {@link #shiftDate}, and refuses a request that was signed 15 minutes off that time. */
  public static Link serverClockAhead(Duration ahead) {
    return shiftDate(ahead)
        .then(
            (request, next) -> {
              Duration age = Duration.between(request.signedAt, Instant.now().plus(ahead));
              return age.abs().toMinutes() < 15
                  ? next.send(request)
                  : Reply.error(
                      400,
                      "InvalidSignatureException",
                      (age.isNegative() ? "Signature not yet current: " : "Signature expired: ")
                          + request.signedAt);
            });
  }

  /** Never delivers the request. */
  public static Link loseRequest() {
    return (request, next) -> {
      throw new IOException("injected: the request was lost");
    };
  }

  /** Delivers the request, and loses the reply. */
  public static Link loseReply() {
    return (request, next) -> {
      next.send(request);
      throw new IOException("injected: the reply was lost");
    };
  }

  /** Delivers the request twice, unknown to the client, which sees the second reply. */
  public static Link duplicate() {
    return (request, next) -> {
      next.send(request);
      return next.send(request);
    };
  }

  /** Delivers the request, and then reports a server error. */
  public static Link failAfterApplying() {
    return (request, next) -> {
      next.send(request);
      return Reply.error(500, "InternalServerError");
    };
  }

  /** Refuses the request with that error code. */
  public static Link refuse(String code) {
    return (request, next) -> Reply.error(400, code);
  }

  /** Leaves the chosen items of a batch write, and keys of a batch read, unprocessed. */
  public static Link leaveUnprocessed(Predicate<JsonNode> chosen) {
    Link split =
        (request, next) -> {
          ObjectNode sent = request.json().deepCopy();
          ObjectNode left = request.json().get("RequestItems").deepCopy();
          ArrayNode sentItems = batchItems(sent.get("RequestItems"));
          ArrayNode leftItems = batchItems(left).removeAll();
          for (int i = 0; i < sentItems.size(); ) {
            if (chosen.test(sentItems.get(i))) {
              leftItems.add(sentItems.remove(i));
            } else {
              i++;
            }
          }
          Reply reply =
              sentItems.isEmpty()
                  ? Reply.ok(Json.object())
                  : next.send(leftItems.isEmpty() ? request : request.with(sent));
          return leftItems.isEmpty() || !reply.succeeded()
              ? reply
              : reply.with(
                  reply
                      .json()
                      .set(request.writes() ? "UnprocessedItems" : "UnprocessedKeys", left));
        };
    return split.onlyIf(request -> request.operation().startsWith("Batch"));
  }

  /** Returns a test that passes for the first {@code times} requests that match. */
  public static Predicate<Request> first(int times, Predicate<Request> matches) {
    AtomicInteger left = new AtomicInteger(times);
    return request ->
        matches.test(request) && left.getAndUpdate(count -> Math.max(0, count - 1)) > 0;
  }

  private static ArrayNode batchItems(JsonNode requestItems) {
    JsonNode ofTable = requestItems.elements().next();
    return (ArrayNode) (ofTable.isArray() ? ofTable : ofTable.get("Keys"));
  }

  static void sleep(long nanos) throws InterruptedIOException {
    long end = System.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException();
      }
    }
  }
}
