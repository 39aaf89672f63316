package dev.headway.dynamodb;

import dev.headway.errors.FeedExpiredException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.ChangeStream;
import dev.headway.port.Slice;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.StreamRecord;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequest;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.DescribeStreamRequest;
import software.amazon.awssdk.services.dynamodb.model.ExpiredIteratorException;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsRequest;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsResponse;
import software.amazon.awssdk.services.dynamodb.model.GetShardIteratorRequest;
import software.amazon.awssdk.services.dynamodb.model.ShardIteratorType;
import software.amazon.awssdk.services.dynamodb.model.StreamDescription;
import software.amazon.awssdk.services.dynamodb.model.StreamStatus;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/** {@link ChangeStream} on a table's stream. */
record DynamoDbStream(Table table, DynamoDbStreamsClient client, RequestTimeouts timeouts)
    implements ChangeStream {
  @Override
  public String current(Duration timeout) {
    TableDescription found =
        table
            .call(
                "the change feed",
                () ->
                    table.client.describeTable(
                        request ->
                            request
                                .tableName(table.name)
                                .overrideConfiguration(Table.once(timeout))))
            .table();
    if (!StreamSetup.isOn(table, found)) {
      throw new LayoutMismatchException(
          "table "
              + table.name
              + " has no stream; turn it on with new and old images, as ensureTable() does"
              + " on a storage that has withStream, or the command ensure-table --stream",
          null);
    }
    return found.latestStreamArn();
  }

  @Override
  public Slice<Shard, String> shards(String stream, @Nullable String after, Duration timeout) {
    StreamDescription found =
        send(
                DescribeStreamRequest.builder()
                    .streamArn(stream)
                    .exclusiveStartShardId(after)
                    .overrideConfiguration(Table.once(timeout))
                    .build(),
                client::describeStream)
            .streamDescription();
    if (found.streamStatus() == StreamStatus.ENABLING) {
      throw new StoreUnavailableException(
          "the stream of table " + table.name + " is still being turned on", null);
    }
    return new Slice<>(
        found.shards().stream()
            .map(
                shard ->
                    new Shard(
                        shard.shardId(),
                        Objects.requireNonNullElse(shard.parentShardId(), ""),
                        shard.sequenceNumberRange() != null
                            && shard.sequenceNumberRange().endingSequenceNumber() != null))
            .toList(),
        found.lastEvaluatedShardId());
  }

  @Override
  public String open(String stream, String shard, Start start, Duration timeout) {
    ShardIteratorType type =
        switch (start.kind()) {
          case OLDEST -> ShardIteratorType.TRIM_HORIZON;
          case NEXT -> ShardIteratorType.LATEST;
          case AT -> ShardIteratorType.AT_SEQUENCE_NUMBER;
          case AFTER -> ShardIteratorType.AFTER_SEQUENCE_NUMBER;
        };
    // A closed shard can have no iterator for its end.
    return Objects.requireNonNullElse(
        send(
                GetShardIteratorRequest.builder()
                    .streamArn(stream)
                    .shardId(shard)
                    .shardIteratorType(type)
                    .sequenceNumber(start.sequence().isEmpty() ? null : start.sequence())
                    .overrideConfiguration(Table.once(timeout))
                    .build(),
                client::getShardIterator)
            .shardIterator(),
        "");
  }

  @Override
  public Optional<Batch> read(String iterator, Duration timeout) {
    if (iterator.isEmpty()) {
      return Optional.of(new Batch(List.of(), null, false));
    }
    try {
      GetRecordsResponse reply =
          send(
              GetRecordsRequest.builder()
                  .shardIterator(iterator)
                  .overrideConfiguration(Table.once(timeout))
                  .build(),
              client::getRecords);
      return Optional.of(
          new Batch(
              reply.records().stream()
                  .<StreamRecord>map(record -> new ItemRecord(table, record))
                  .toList(),
              reply.nextShardIterator(),
              false));
    } catch (ExpiredIteratorException e) {
      return Optional.empty();
    }
  }

  private <Q extends AwsRequest, R> R send(Q request, Function<Q, R> operation) {
    try {
      return timeouts.call(request, operation);
    } catch (ExpiredIteratorException e) {
      throw e;
    } catch (RuntimeException e) {
      if (!(LocalErrors.normalize(e) instanceof SdkException error)) {
        throw e;
      }
      Failure failure = table.failure(error);
      throw switch (failure.code()) {
        case "TrimmedDataAccessException" ->
            new FeedExpiredException("the stream has removed records that were not read", e);
        // A new stream can be unknown for a moment, while a shard that was listed is gone for good.
        case "ResourceNotFoundException" ->
            request instanceof DescribeStreamRequest
                ? failure.unavailable()
                : new FeedExpiredException("the stream has removed a shard that was not read", e);
        case "LimitExceededException" -> failure.unavailable();
        default -> failure.toThrow("the change feed");
      };
    }
  }
}
