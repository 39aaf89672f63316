package dev.headway.engine.write;

import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.RecordKey;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of the API, ready to be queued.
 *
 * @param keys its distinct records, in one order for all writes
 * @param change what it does
 * @param request its request id, if it has one
 * @param deadline when it must have ended
 * @param heapBytes what it holds of users' data, as far as that is known
 * @param <R> what its caller gets
 */
public record Write<R>(
    List<RecordKey> keys,
    Change<R> change,
    @Nullable RequestId request,
    Deadline deadline,
    long heapBytes) {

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
    RequestId request =
        id == null ? null : RequestId.of(name(keys), id, options.getFingerprint(), operation.get());
    return new Write<>(keys, change, request, deadline(options, timing), 0);
  }

  /** Returns the same write, which holds that state while it waits. */
  public Write<R> holding(Attributes state) {
    return new Write<>(keys, change, request, deadline, state.footprint());
  }

  /** Returns the same write with another form of its result. */
  public <S> Write<S> map(Function<R, S> form) {
    return new Write<>(keys, change.map(form), request, deadline, heapBytes);
  }

  /** Returns the options of a write that has spent part of its time on a read. */
  public static WriteOptions remaining(WriteOptions options, Deadline deadline) {
    return options.withTimeout(Duration.ofNanos(deadline.remaining()));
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
