package dev.headway.lambda;

import static java.util.Objects.requireNonNull;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.DynamodbEvent;
import com.amazonaws.services.lambda.runtime.events.StreamsEventResponse;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.InvalidInputException;
import dev.headway.feed.Subscription;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs a subscription on the batches of a table's stream. It stops at the first change that fails,
 * so that Lambda repeats it before any later one. Make one outside the function's handler, and pass
 * each event on to it.
 */
public final class LambdaFeed implements RequestHandler<DynamodbEvent, StreamsEventResponse> {
  /** With less time left than this, the rest of a batch is left to the next invocation. */
  private static final int MARGIN_MILLIS = 1000;

  private static final CompletableFuture<?> ONE_ATTEMPT = CompletableFuture.completedFuture(true);

  private final DynamoDbStorage storage;
  private final Subscription subscription;
  private final boolean partial;

  private LambdaFeed(DynamoDbStorage storage, Subscription subscription, boolean partial) {
    this.storage = requireNonNull(storage, "storage");
    this.subscription = requireNonNull(subscription, "subscription");
    this.partial = partial;
  }

  /**
   * Returns a handler that fails the whole batch if a change fails, which is right with any event
   * source mapping.
   */
  public static LambdaFeed of(DynamoDbStorage storage, Subscription subscription) {
    return new LambdaFeed(storage, subscription, false);
  }

  /**
   * Returns a handler that reports where a batch failed or ran out of time, so that Lambda repeats
   * only the rest. The event source mapping must have {@code ReportBatchItemFailures}: without
   * that, Lambda takes such a report for a success.
   */
  public LambdaFeed reportingBatchItemFailures() {
    return new LambdaFeed(storage, subscription, true);
  }

  /**
   * Delivers the changes in a batch.
   *
   * @param context may be null in a test
   * @throws FunctionFailedException if the whole batch is to be repeated. The cause is in the log
   */
  @Override
  public StreamsEventResponse handleRequest(DynamodbEvent event, @Nullable Context context) {
    if (event.getRecords() == null
        || event.getRecords().stream().anyMatch(record -> record.getDynamodb() == null)) {
      throw new InvalidInputException(
          "the event is no batch of a DynamoDB stream; check the function's trigger", null);
    }
    boolean any = false;
    for (DynamodbEvent.DynamodbStreamRecord record : event.getRecords()) {
      boolean late =
          partial && any && context != null && context.getRemainingTimeInMillis() < MARGIN_MILLIS;
      if (late
          || !subscription.deliver(storage.streamRecord(EventRecords.toSdk(record)), ONE_ATTEMPT)) {
        String sequence = record.getDynamodb().getSequenceNumber();
        if (!partial || !any) {
          throw new FunctionFailedException(
              "a change in stream record "
                  + sequence
                  + " has failed, so its batch is to be repeated; the log has the cause",
              null);
        }
        return new StreamsEventResponse(
            List.of(new StreamsEventResponse.BatchItemFailure(sequence)));
      }
      any = true;
    }
    return new StreamsEventResponse(List.of());
  }
}
