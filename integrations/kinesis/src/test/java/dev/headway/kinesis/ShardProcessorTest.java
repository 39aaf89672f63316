package dev.headway.kinesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazonaws.services.dynamodbv2.streamsadapter.adapter.DynamoDBStreamsClientRecord;
import com.amazonaws.services.dynamodbv2.streamsadapter.model.DynamoDBStreamsProcessRecordsInput;
import dev.headway.errors.FeedExpiredException;
import dev.headway.feed.FeedFailure;
import dev.headway.port.ChangeStream;
import dev.headway.testbed.network.Faults;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsRequest;
import software.amazon.kinesis.lifecycle.events.ShardEndedInput;
import software.amazon.kinesis.processor.RecordProcessorCheckpointer;

/** What a shard's processor saves, without the library's slow start. */
class ShardProcessorTest extends KinesisFixture {
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private final List<String> saved = new ArrayList<>();
  private final RecordProcessorCheckpointer checkpointer =
      (RecordProcessorCheckpointer)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {RecordProcessorCheckpointer.class},
              (proxy, method, args) -> saved.add(args == null ? "end" : (String) args[0]));

  @Test
  void aChangeThatFailsIsRepeatedAndThenTheBatchAndTheShardsEndAreSaved() {
    write(3);
    DynamoDBStreamsProcessRecordsInput batch = batch();
    ShardProcessor processor = new ShardProcessor(storage, failingAtTheSecond(2), stop);

    processor.processRecords(batch);
    processor.shardEnded(ShardEndedInput.builder().checkpointer(checkpointer).build());

    assertThat(seen).containsExactly(1L, 2L, 3L);
    assertThat(saved)
        .containsExactly(batch.records().get(batch.records().size() - 1).sequenceNumber(), "end");
  }

  @Test
  void onceAPolicyHasStoppedItNothingLaterIsDeliveredOrSaved() {
    write(3);
    DynamoDBStreamsProcessRecordsInput batch = batch();
    ShardProcessor processor =
        new ShardProcessor(
            storage, failingAtTheSecond(1).onFailure(failure -> FeedFailure.Action.STOP), stop);

    processor.processRecords(batch);
    processor.processRecords(batch);

    assertThatThrownBy(
            () ->
                processor.shardEnded(ShardEndedInput.builder().checkpointer(checkpointer).build()))
        .isInstanceOf(IllegalStateException.class);
    assertThat(stop).isCompletedExceptionally();
    assertThat(seen).containsExactly(1L);
    assertThat(saved).hasSize(1);
    new ShardProcessor(storage, failingAtTheSecond(0), new CompletableFuture<>())
        .processRecords(
            batch.toBuilder()
                .records(
                    batch.records().stream()
                        .filter(record -> record.sequenceNumber().compareTo(saved.get(0)) > 0)
                        .toList())
                .build());
    assertThat(seen).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aPlaceThatHasExpiredStopsTheWorker() {
    StrictStreamsClient client =
        new StrictStreamsClient(
            "fleet", clients.streams(Faults.refuse("TrimmedDataAccessException")), stop);

    assertThatThrownBy(
            () ->
                client
                    .getDynamoDBStreamsRecords(
                        GetRecordsRequest.builder().shardIterator("any").build())
                    .join())
        .isNotNull();

    assertThatThrownBy(stop::join)
        .hasCauseInstanceOf(FeedExpiredException.class)
        .hasMessageContaining("replay");
  }

  private DynamoDBStreamsProcessRecordsInput batch() {
    ChangeStream stream = storage.changes().orElseThrow();
    Duration timeout = Duration.ofSeconds(30);
    String name = stream.current(timeout);
    String iterator =
        stream.open(
            name,
            stream.shards(name, null, timeout).items().get(0).id(),
            ChangeStream.Start.OLDEST,
            timeout);
    return DynamoDBStreamsProcessRecordsInput.builder()
        .checkpointer(checkpointer)
        .records(
            streams.getRecords(request -> request.shardIterator(iterator)).records().stream()
                .map(DynamoDBStreamsClientRecord::fromRecord)
                .toList())
        .build();
  }
}
