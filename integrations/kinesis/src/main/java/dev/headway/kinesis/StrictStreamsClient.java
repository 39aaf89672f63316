package dev.headway.kinesis;

import com.amazonaws.services.dynamodbv2.streamsadapter.AmazonDynamoDBStreamsAdapterClient;
import com.amazonaws.services.dynamodbv2.streamsadapter.adapter.DynamoDBStreamsGetRecordsResponseAdapter;
import com.amazonaws.services.dynamodbv2.streamsadapter.exceptions.UnableToReadMoreRecordsException;
import dev.headway.errors.FeedExpiredException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsRequest;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;
import software.amazon.awssdk.services.kinesis.model.GetShardIteratorRequest;
import software.amazon.awssdk.services.kinesis.model.GetShardIteratorResponse;

/**
 * Stops the worker if a place has expired. The adapter's own client would skip to the oldest record
 * that is left.
 */
final class StrictStreamsClient extends AmazonDynamoDBStreamsAdapterClient {
  private final String name;
  private final CompletableFuture<Void> stop;

  StrictStreamsClient(String name, DynamoDbStreamsClient streams, CompletableFuture<Void> stop) {
    super(streams, streams.serviceClientConfiguration().region());
    this.name = name;
    this.stop = stop;
    setSkipRecordsBehavior(SkipRecordsBehavior.KCL_RETRY);
  }

  @Override
  public CompletableFuture<GetShardIteratorResponse> getShardIterator(
      GetShardIteratorRequest request) {
    return super.getShardIterator(request).whenComplete((reply, failure) -> check(failure));
  }

  @Override
  public CompletableFuture<DynamoDBStreamsGetRecordsResponseAdapter> getDynamoDBStreamsRecords(
      GetRecordsRequest request) {
    return super.getDynamoDBStreamsRecords(request)
        .whenComplete((reply, failure) -> check(failure));
  }

  /** The caller's client stays open. */
  @Override
  public void close() {}

  private void check(@Nullable Throwable failure) {
    if (failure != null && failure.getCause() instanceof UnableToReadMoreRecordsException expired) {
      FeedExpiredException error =
          new FeedExpiredException(
              "fleet "
                  + name
                  + ": its place in the stream has expired, so changes may be missing;"
                  + " replay the table with a follower, and start the fleet under a new name",
              expired);
      if (stop.completeExceptionally(error)) {
        System.getLogger(KinesisFeed.class.getName())
            .log(System.Logger.Level.ERROR, "The worker is stopping", error);
      }
    }
  }
}
