package dev.headway.engine.commit;

import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.RecordKey;
import dev.headway.records.WriteOptions;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of the API, ready to be queued.
 *
 * @param keys its distinct records, in one order for all writes
 * @param change what it does
 * @param request its request id, if it has one
 * @param deadline when it must have ended
 * @param <R> what its caller gets
 */
public record Write<R>(
    List<RecordKey> keys, Change<R> change, @Nullable Request request, Deadline deadline) {
  /** DynamoDB's limit on the items of a transaction. */
  public static final int MAX_TRANSACTION_ITEMS = 100;

  /**
   * Returns the write with the request id and the timeout of {@code options}.
   *
   * @param operation tells this kind of call from others under the same request id. It is stored
   */
  public static <R> Write<R> of(
      List<RecordKey> keys,
      Supplier<String> operation,
      Change<R> change,
      WriteOptions options,
      Timing timing) {
    String id = options.getRequestId().orElse(null);
    if (id == null && options.getFingerprint().isPresent()) {
      throw new InvalidInputException(name(keys) + ": a fingerprint needs a request id", null);
    }
    Request request =
        id == null ? null : Request.of(name(keys), id, options.getFingerprint(), operation.get());
    return new Write<>(keys, change, request, deadline(options, timing));
  }

  /** Returns the deadline of a write that begins now. */
  public static Deadline deadline(WriteOptions options, Timing timing) {
    return new Deadline(timing.scheduler(), options.getTimeout().orElse(timing.timeout()));
  }

  /** Names the records in a message. */
  public static Object name(List<RecordKey> keys) {
    return keys.size() == 1 ? keys.get(0) : keys;
  }
}
