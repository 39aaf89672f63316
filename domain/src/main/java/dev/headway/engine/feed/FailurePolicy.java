package dev.headway.engine.feed;

import static java.util.Objects.requireNonNull;

import dev.headway.feed.FeedFailure;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A handler's policy, with the count of its last failure. That count outlasts one delivery, since
 * Lambda makes one attempt in each.
 */
final class FailurePolicy {
  private record Last(String subject, int attempts) {}

  /** Null until the application gives one. */
  private final @Nullable Function<FeedFailure, FeedFailure.Action> decide;

  private final AtomicReference<@Nullable Last> last = new AtomicReference<>();

  FailurePolicy(@Nullable Function<FeedFailure, FeedFailure.Action> decide) {
    this.decide = decide;
  }

  /** Returns this policy, or that one if the application has given none. */
  FailurePolicy orElse(Function<FeedFailure, FeedFailure.Action> other) {
    return decide == null ? new FailurePolicy(other) : this;
  }

  /**
   * Returns how often that subject has now failed in a row, which is at least {@code
   * inThisDelivery}.
   */
  int count(String subject, int inThisDelivery) {
    return requireNonNull(
            last.updateAndGet(
                before ->
                    new Last(
                        subject,
                        Math.max(
                            inThisDelivery,
                            before != null && before.subject.equals(subject)
                                ? before.attempts + 1
                                : 1))))
        .attempts;
  }

  /** Notes that a subject has been handled or skipped. */
  void passed(Supplier<String> subject) {
    Last before = last.get();
    if (before != null && before.subject.equals(subject.get())) {
      last.compareAndSet(before, null);
    }
  }

  FeedFailure.Action decide(FeedFailure failure) {
    return decide == null
        ? FeedFailure.Action.RETRY
        : requireNonNull(decide.apply(failure), "the policy returned null");
  }
}
