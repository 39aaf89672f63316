package dev.headway.engine.write;

import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.time.CallContext;
import dev.headway.engine.time.Timing;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.port.Marker;
import dev.headway.port.StoredVersion;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A write from its admission until it is answered.
 *
 * @param <R> what its caller gets
 */
public final class Call<R> {
  private final Write<R> write;
  private final CallContext context;
  private final CompletableFuture<Supplier<R>> answer = new CompletableFuture<>();
  private long arrival;
  private volatile boolean ended;

  public Call(Write<R> write, CallContext context) {
    this.write = write;
    this.context = context;
  }

  public Write<R> write() {
    return write;
  }

  public CallContext context() {
    return context;
  }

  /**
   * Returns what completes with the source of the caller's result, which is run on the caller's
   * side.
   */
  public CompletableFuture<Supplier<R>> answer() {
    return answer;
  }

  /** Returns its place in its queue, counting from 1. */
  public long arrival() {
    return arrival;
  }

  /** Gives it its place, under its queue's lock. */
  public void arrive(long place) {
    arrival = place;
  }

  /**
   * Returns whether it has left its queue. No commit that is sent from then on may hold it (rule
   * 8).
   */
  public boolean hasEnded() {
    return ended;
  }

  /** Marks it as ended, under its queue's lock, and returns whether it was not yet. */
  public boolean end() {
    boolean first = !ended;
    ended = true;
    return first;
  }

  /** Names its records in a message. */
  public Object subject() {
    return Write.name(write.keys());
  }

  /** Returns the answer to a request id that has these markers already. */
  public Answer<R> replay(RequestId request, List<Marker> markers) {
    return new Answer<>(
        this,
        () -> {
          write.change().checkAccess(write.deadline());
          if (!request.wasAnsweredBy(markers, write.keys().size())) {
            throw RequestId.usedOtherwise(subject(), request.id());
          }
          return write.change().replay(markers, write.deadline());
        });
  }

  /** Returns the answer to an add that took the shortcut. See {@link Change#added}. */
  public Answer<R> added(long number, @Nullable StoredVersion version) {
    return new Answer<>(this, () -> write.change().added(number, version));
  }

  /** Returns the error of a call that has run out of time and will never be applied. */
  public DeadlineExceededException late(@Nullable Throwable lastError) {
    return new DeadlineExceededException(
        subject()
            + ": the write was not applied within "
            + write.deadline()
            + Timing.because(lastError)
            + (write.request() == null
                ? "; it is safe to repeat"
                : "; it is safe to repeat under the same request id, which another attempt may have used"),
        lastError);
  }
}
