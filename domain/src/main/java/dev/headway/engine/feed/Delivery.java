package dev.headway.engine.feed;

import dev.headway.engine.time.Backoff;
import dev.headway.errors.CallAbortedException;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.FeedChange;
import dev.headway.feed.FeedFailure;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands changes to one handler. Whatever fails is tried again, unless the subscription's policy
 * says otherwise (rule 26).
 *
 * @param <C> a change
 */
public final class Delivery<C extends FeedChange> {
  private final ChangeHandler<? super C> handler;
  private final FailurePolicy policy;
  private final Run run;
  private @Nullable C current;
  private int delivered;

  Delivery(ChangeHandler<? super C> handler, FailurePolicy policy, Run run) {
    this.handler = handler;
    this.policy = policy;
    this.run = run;
  }

  /**
   * Makes one change, if there is one, and delivers it. It is made anew for each attempt, since a
   * handler may mutate its state.
   */
  public void deliver(Supplier<String> subject, Supplier<Optional<C>> change) {
    var unused =
        attempt(
            subject,
            () -> {
              current = change.get().orElse(null);
              if (current != null) {
                handler.handle(current);
                delivered++;
              }
              return true;
            });
  }

  /** Returns what {@code work} gives in the end; empty if the policy has skipped it. */
  public <V> Optional<V> attempt(Supplier<String> subject, Callable<V> work) {
    Backoff backoff = new Backoff(run.timing.random());
    for (int attempts = 1; ; attempts++) {
      run.beforeDelivery();
      current = null;
      try {
        V result = work.call();
        passed(subject);
        return Optional.of(result);
      } catch (Throwable cause) {
        if (current == null
            && (cause instanceof StoreRejectedException || cause instanceof CallAbortedException)) {
          run.failed(subject.get(), cause, 1, "nothing more is delivered");
          throw new Run.Halt(cause);
        }
        // An outage says nothing of the change, so no policy may skip it for that.
        if (current == null && cause instanceof DeadlineExceededException) {
          run.failed(subject.get(), cause, attempts, "later changes wait for the store");
        } else if (skips(
            new FeedFailure(
                subject.get(),
                Optional.ofNullable(current),
                cause,
                policy.count(subject.get(), attempts)))) {
          passed(subject);
          return Optional.empty();
        }
      }
      if (run.timing.await(run, run.stop, backoff.failed())) {
        throw new Run.Halt(null);
      }
    }
  }

  /** Returns how many changes the handler has taken. */
  int delivered() {
    return delivered;
  }

  private void passed(Supplier<String> subject) {
    run.failure = null;
    policy.passed(subject);
  }

  private boolean skips(FeedFailure failure) {
    FeedFailure.Action action;
    try {
      action = policy.decide(failure);
    } catch (Throwable e) {
      run.failed(
          "the policy for " + failure.subject(),
          e,
          failure.attempts(),
          "the change is not skipped");
      action = FeedFailure.Action.RETRY;
    }
    switch (action) {
      case RETRY ->
          run.failed(
              failure.subject(), failure.cause(), failure.attempts(), "later changes wait for it");
      case SKIP -> run.failed(failure.subject(), failure.cause(), 1, "it is skipped");
      case STOP -> {
        run.failed(failure.subject(), failure.cause(), 1, "nothing more is delivered");
        throw new Run.Halt(
            failure.cause() instanceof HeadwayException known
                ? known
                : new FunctionFailedException(
                    run + ": the handler of " + failure.subject() + " threw " + failure.cause(),
                    failure.cause()));
      }
    }
    return action == FeedFailure.Action.SKIP;
  }
}
