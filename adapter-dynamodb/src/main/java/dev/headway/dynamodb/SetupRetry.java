package dev.headway.dynamodb;

import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.StoreRejectedException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * Repeats the steps of {@link TableSetup} until the table is ready, and decides how long each kind
 * of error may last.
 *
 * @param nanoTime the monotonic timer
 * @param sleeper waits between steps
 */
record SetupRetry(LongSupplier nanoTime, Sleeper sleeper) {
  static final SetupRetry REAL_TIME = new SetupRetry(System::nanoTime, TimeUnit.NANOSECONDS::sleep);

  /** Adding an index takes about ten minutes even on a small table. */
  private static final Duration WHOLE_SETUP = Duration.ofMinutes(30);

  /** Throttling and other processes' changes pass. A full quota looks the same, and does not. */
  private static final Duration BUSY = Duration.ofMinutes(10);

  /** No reply, no credentials, or a server error. */
  private static final Duration UNREACHABLE = Duration.ofSeconds(20);

  /** A change is "invalid" if another process has just made it, which a description soon shows. */
  private static final Duration OVERTAKEN = Duration.ofSeconds(5);

  /** A table that was just created can still be "not found" for a moment. */
  private static final Set<String> BUSY_CODES =
      Set.of("ResourceInUseException", "LimitExceededException", "ResourceNotFoundException");

  /** The delays are random, so that processes which started together drift apart. */
  private static final BackoffStrategy BACKOFF =
      BackoffStrategy.exponentialDelay(Duration.ofMillis(20), Duration.ofSeconds(3));

  @FunctionalInterface
  interface Sleeper {
    void sleep(long nanos) throws InterruptedException;
  }

  /** DynamoDB refused to change the table. The message says which change. */
  static final class ChangeRefused extends RuntimeException {
    private final DynamoDbException error;

    ChangeRefused(String message, DynamoDbException error) {
      super(message, error);
      this.error = error;
    }

    /** Returns whether the table was only busy, or the request did not get through. */
    boolean mayPass(Table table) {
      return passing(table, error).isPresent();
    }
  }

  /**
   * Why a step did not finish.
   *
   * @param limit how long steps may keep ending this way
   * @param error makes what is thrown after that
   */
  private record Obstacle(Duration limit, Supplier<HeadwayException> error) {}

  /** Runs {@code step} until it returns nothing more to wait for. */
  void untilDone(Table table, Supplier<Optional<String>> step) {
    long start = nanoTime.getAsLong();
    long obstacleSince = start;
    Duration limit = WHOLE_SETUP;
    for (int attempt = 1; ; attempt++) {
      Obstacle obstacle = attempt(table, step).orElse(null);
      if (obstacle == null) {
        return;
      }
      long now = nanoTime.getAsLong();
      if (!obstacle.limit.equals(limit)) {
        limit = obstacle.limit;
        obstacleSince = now;
      }
      if (now - obstacleSince >= limit.toNanos() || now - start >= WHOLE_SETUP.toNanos()) {
        throw obstacle.error.get();
      }
      try {
        sleeper.sleep(BACKOFF.computeDelay(attempt + 1).toNanos());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw notReady(table, "the wait was interrupted", e);
      }
    }
  }

  private static Optional<Obstacle> attempt(Table table, Supplier<Optional<String>> step) {
    try {
      return step.get()
          .map(pending -> new Obstacle(WHOLE_SETUP, () -> notReady(table, pending, null)));
    } catch (SdkException e) {
      return Optional.of(
          passing(table, e).orElseThrow(() -> table.failure(e).permanent("ensureTable")));
    } catch (ChangeRefused refused) {
      Duration limit =
          table.failure(refused.error).code().equals("ValidationException")
              ? OVERTAKEN
              : Duration.ZERO;
      String message = "ensureTable: " + refused.getMessage() + ": " + refused.error.getMessage();
      return passing(table, refused.error)
          .or(
              () ->
                  Optional.of(
                      new Obstacle(
                          limit, () -> new StoreRejectedException(message, refused.error))));
    }
  }

  private static Optional<Obstacle> passing(Table table, SdkException error) {
    Failure failure = table.failure(error);
    boolean busy =
        (error instanceof AwsServiceException service && service.isThrottlingException())
            || BUSY_CODES.contains(failure.code())
            || (failure.code().equals("ValidationException")
                && String.valueOf(error.rawMessage()).matches("(?s).*already (exists|enabled).*"));
    return busy || failure.kind() != Failure.Kind.PERMANENT
        ? Optional.of(
            new Obstacle(
                busy ? BUSY : UNREACHABLE,
                () ->
                    notReady(
                        table,
                        (busy ? "" : "it could not be reached: ") + error.getMessage(),
                        error)))
        : Optional.empty();
  }

  private static DeadlineExceededException notReady(
      Table table, String why, @Nullable Exception cause) {
    return new DeadlineExceededException(
        "ensureTable: table %s is not ready (%s); call again to go on waiting"
            .formatted(table.name, why),
        cause);
  }
}
