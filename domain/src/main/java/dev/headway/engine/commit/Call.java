package dev.headway.engine.commit;

import dev.headway.errors.OutcomeUnknownException;
import dev.headway.port.Marker;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A write on its way through a lane. */
final class Call<R> {
  final Write<R> write;

  /** Completes with what gives the caller's result, to be run on the caller's side. */
  final CompletableFuture<Supplier<R>> answered = new CompletableFuture<>();

  /** The thread that waits for it, if that may run it too. */
  final @Nullable Thread caller;

  /** Its place among the lane's arrivals. */
  long arrival;

  /** Set under the lane's monitor when it leaves the queue. */
  volatile boolean ended;

  /**
   * Set under the lane's monitor while a commit that would apply it, or answer its request id, may
   * land.
   */
  @Nullable Supplier<Ticket> inFlight;

  Call(Write<R> write, @Nullable Thread caller) {
    this.caller = caller;
    this.write = write;
  }

  Object subject() {
    return Write.name(write.keys());
  }

  /** Returns the answer to a request id that has these markers already. */
  Supplier<R> repeat(Request request, List<Marker> markers) {
    return () -> {
      write.change().checkAccess(write.deadline());
      if (!request.wasAnsweredBy(markers, write.keys().size())) {
        throw Request.usedOtherwise(subject(), request.id());
      }
      return write.change().replay(markers, write.deadline());
    };
  }

  /** Returns the error of a call that ends while a commit that would apply it may land. */
  OutcomeUnknownException unknown(Ticket ticket, String why, @Nullable Throwable cause) {
    return new OutcomeUnknownException(
        subject()
            + ": the write was sent, and its outcome is unknown because "
            + why
            + (write.request() == null ? "" : ". It may be applied or refused yet")
            + ". Settle its ticket, or repeat it under the same request id",
        ticket.seal(),
        cause);
  }
}
