package dev.headway.kinesis;

import com.amazonaws.services.dynamodbv2.streamsadapter.adapter.DynamoDBStreamsClientRecord;
import com.amazonaws.services.dynamodbv2.streamsadapter.model.DynamoDBStreamsProcessRecordsInput;
import com.amazonaws.services.dynamodbv2.streamsadapter.processor.DynamoDBStreamsShardRecordProcessor;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.errors.FunctionFailedException;
import dev.headway.errors.HeadwayException;
import dev.headway.feed.Subscription;
import java.util.concurrent.CompletableFuture;
import software.amazon.kinesis.exceptions.InvalidStateException;
import software.amazon.kinesis.exceptions.KinesisClientLibRetryableException;
import software.amazon.kinesis.exceptions.ShutdownException;
import software.amazon.kinesis.lifecycle.events.InitializationInput;
import software.amazon.kinesis.lifecycle.events.LeaseLostInput;
import software.amazon.kinesis.lifecycle.events.ShardEndedInput;
import software.amazon.kinesis.lifecycle.events.ShutdownRequestedInput;
import software.amazon.kinesis.processor.RecordProcessorCheckpointer;

/**
 * Delivers one shard's records. The library goes on to the next batch whatever a processor throws,
 * so this holds on to a change until it has passed, and otherwise takes nothing more and never
 * saves a later place.
 */
final class ShardProcessor implements DynamoDBStreamsShardRecordProcessor {
  private static final System.Logger LOG = System.getLogger(ShardProcessor.class.getName());

  private final DynamoDbStorage storage;
  private final Subscription subscription;
  private final CompletableFuture<Void> stop;
  private boolean leftSomeOut;

  ShardProcessor(DynamoDbStorage storage, Subscription subscription, CompletableFuture<Void> stop) {
    this.storage = storage;
    this.subscription = subscription;
    this.stop = stop;
  }

  @Override
  public void processRecords(DynamoDBStreamsProcessRecordsInput batch) {
    String last = null;
    for (DynamoDBStreamsClientRecord record : batch.records()) {
      leftSomeOut = leftSomeOut || stop.isDone() || !delivers(record);
      last = leftSomeOut ? last : record.sequenceNumber();
    }
    if (last != null) {
      save(batch.checkpointer(), last);
    }
  }

  /**
   * The library asks again if this throws, and starts the shard's children only once it has
   * returned.
   */
  @Override
  public void shardEnded(ShardEndedInput input) {
    if (leftSomeOut) {
      throw new IllegalStateException(
          "the worker is stopping, and has not delivered the whole shard");
    }
    try {
      input.checkpointer().checkpoint();
    } catch (InvalidStateException | ShutdownException e) {
      throw new IllegalStateException("the end of a shard could not be saved", e);
    }
  }

  @Override
  public void initialize(InitializationInput input) {}

  @Override
  public void leaseLost(LeaseLostInput input) {}

  @Override
  public void shutdownRequested(ShutdownRequestedInput input) {}

  private boolean delivers(DynamoDBStreamsClientRecord record) {
    Throwable cause = null;
    try {
      if (subscription.deliver(storage.streamRecord(record.getRecord()), stop)) {
        return true;
      }
    } catch (RuntimeException | Error e) {
      LOG.log(System.Logger.Level.ERROR, "The worker is stopping", e);
      cause = e;
    }
    stop.completeExceptionally(
        cause instanceof HeadwayException
            ? cause
            : new FunctionFailedException(
                "a change in stream record "
                    + record.sequenceNumber()
                    + " has failed and stopped the worker; the log has the cause",
                cause));
    return false;
  }

  private static void save(RecordProcessorCheckpointer checkpointer, String sequence) {
    try {
      checkpointer.checkpoint(sequence);
    } catch (InvalidStateException | ShutdownException | KinesisClientLibRetryableException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          "A shard's place could not be saved, so its last changes may come again",
          e);
    }
  }
}
