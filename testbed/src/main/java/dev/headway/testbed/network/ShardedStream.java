package dev.headway.testbed.network;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.services.dynamodb.model.DescribeStreamRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeStreamResponse;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsRequest;
import software.amazon.awssdk.services.dynamodb.model.GetRecordsResponse;
import software.amazon.awssdk.services.dynamodb.model.GetShardIteratorRequest;
import software.amazon.awssdk.services.dynamodb.model.GetShardIteratorResponse;
import software.amazon.awssdk.services.dynamodb.model.Shard;
import software.amazon.awssdk.services.dynamodb.model.ShardIteratorType;
import software.amazon.awssdk.services.dynamodb.model.StreamStatus;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/**
 * Shows moto's one shard as DynamoDB would show a stream. The first shard splits in two by the
 * items' keys, and each of those is closed and continued again and again. Listings come in pages,
 * and some replies are empty in mid-shard. It keeps no state that another process would need.
 */
public final class ShardedStream implements DynamoDbStreamsClient {
  private static final int SHARDS_IN_A_PAGE = 5;

  private final DynamoDbStreamsClient moto;
  private final DynamoDbStreamsClient forRecords;
  private final int recordsInAGeneration;
  private final BooleanSupplier empty;
  private volatile long generations = 1;

  /**
   * Wraps a client of moto.
   *
   * @param forRecords makes the requests behind {@link #getRecords}, once each, so that its faults
   *     reach the caller
   * @param recordsInAGeneration after how many records the shards are closed
   * @param empty whether the next reply is to be empty
   */
  public ShardedStream(
      DynamoDbStreamsClient moto,
      DynamoDbStreamsClient forRecords,
      int recordsInAGeneration,
      BooleanSupplier empty) {
    this.forRecords = forRecords;
    this.moto = moto;
    this.recordsInAGeneration = recordsInAGeneration;
    this.empty = empty;
  }

  /** A shard: one half of a generation's records, or all of the first one's. */
  private record Part(long generation, int half) {
    static Part of(String id) {
      String[] fields = id.split("-", -1);
      return new Part(Long.parseLong(fields[1]), Integer.parseInt(fields[2]));
    }

    String id() {
      return String.format(Locale.ROOT, "shardId-%020d-%d", generation, half);
    }

    @Nullable String parent() {
      return generation == 0 ? null : new Part(generation - 1, generation == 1 ? 0 : half).id();
    }

    boolean holds(software.amazon.awssdk.services.dynamodb.model.Record record) {
      return generation == 0
          || (record.dynamodb().keys().values().stream().mapToInt(key -> key.s().hashCode()).sum()
                  & 1)
              == half;
    }
  }

  /** Moto's shard, whose sequence numbers count up from its first. */
  private record Source(String stream, String shard, BigInteger first) {
    String sequence(long offset) {
      return first.add(BigInteger.valueOf(offset)).toString();
    }

    long offset(String sequence) {
      return new BigInteger(sequence).subtract(first).longValueExact();
    }
  }

  private final Map<String, Source> sources = new ConcurrentHashMap<>();

  @Override
  public DescribeStreamResponse describeStream(DescribeStreamRequest request) {
    Source source = source(request.streamArn());
    long count = generations;
    while (!read(moto, source, count * recordsInAGeneration - 1, 1).isEmpty()) {
      generations = ++count;
    }
    long last = count - 1;
    List<Shard> rest =
        LongStream.rangeClosed(0, last)
            .boxed()
            .flatMap(
                generation ->
                    IntStream.range(0, generation == 0 ? 1 : 2)
                        .mapToObj(half -> new Part(generation, half)))
            .filter(
                part ->
                    part.id()
                            .compareTo(
                                Objects.requireNonNullElse(request.exclusiveStartShardId(), ""))
                        > 0)
            .map(
                part ->
                    Shard.builder()
                        .shardId(part.id())
                        .parentShardId(part.parent())
                        .sequenceNumberRange(
                            range ->
                                range
                                    .startingSequenceNumber(
                                        source.sequence(part.generation * recordsInAGeneration))
                                    .endingSequenceNumber(
                                        part.generation == last
                                            ? null
                                            : source.sequence(
                                                (part.generation + 1) * recordsInAGeneration - 1)))
                        .build())
            .toList();
    boolean more = rest.size() > SHARDS_IN_A_PAGE;
    return DescribeStreamResponse.builder()
        .streamDescription(
            stream ->
                stream
                    .streamArn(source.stream)
                    .streamStatus(StreamStatus.ENABLED)
                    .shards(more ? rest.subList(0, SHARDS_IN_A_PAGE) : rest)
                    .lastEvaluatedShardId(more ? rest.get(SHARDS_IN_A_PAGE - 1).shardId() : null))
        .build();
  }

  @Override
  public GetShardIteratorResponse getShardIterator(GetShardIteratorRequest request) {
    Source source = source(request.streamArn());
    long start = Part.of(request.shardId()).generation * recordsInAGeneration;
    long offset =
        switch (request.shardIteratorType()) {
          case AT_SEQUENCE_NUMBER -> source.offset(request.sequenceNumber());
          case AFTER_SEQUENCE_NUMBER -> source.offset(request.sequenceNumber()) + 1;
          case LATEST -> start + read(moto, source, start, recordsInAGeneration).size();
          default -> start;
        };
    return GetShardIteratorResponse.builder()
        .shardIterator(request.shardId() + " " + offset + " " + source.stream)
        .build();
  }

  @Override
  public GetRecordsResponse getRecords(GetRecordsRequest request) {
    String[] iterator = request.shardIterator().split(" ", 3);
    Part part = Part.of(iterator[0]);
    long offset = Long.parseLong(iterator[1]);
    long end = (part.generation + 1) * recordsInAGeneration;
    var records =
        read(
            forRecords,
            source(iterator[2]),
            offset,
            offset == end || empty.getAsBoolean() ? 0 : (int) (end - offset));
    return GetRecordsResponse.builder()
        .records(records.stream().filter(part::holds).toList())
        .nextShardIterator(
            offset == end
                ? null
                : iterator[0] + " " + (offset + records.size()) + " " + iterator[2])
        .build();
  }

  @Override
  public String serviceName() {
    return SERVICE_NAME;
  }

  @Override
  public void close() {}

  private Source source(String stream) {
    return sources.computeIfAbsent(
        stream,
        absent -> {
          Shard only =
              moto.describeStream(request -> request.streamArn(stream))
                  .streamDescription()
                  .shards()
                  .get(0);
          return new Source(
              stream,
              only.shardId(),
              new BigInteger(only.sequenceNumberRange().startingSequenceNumber()));
        });
  }

  private List<software.amazon.awssdk.services.dynamodb.model.Record> read(
      DynamoDbStreamsClient client, Source source, long offset, int limit) {
    if (limit == 0) {
      return List.of();
    }
    String iterator =
        moto.getShardIterator(
                request ->
                    request
                        .streamArn(source.stream)
                        .shardId(source.shard)
                        .shardIteratorType(ShardIteratorType.AT_SEQUENCE_NUMBER)
                        .sequenceNumber(source.sequence(offset)))
            .shardIterator();
    return client
        .getRecords(
            request ->
                request
                    .shardIterator(iterator)
                    .limit(limit)
                    .overrideConfiguration(
                        settings ->
                            settings.addPlugin(
                                config ->
                                    config.overrideConfiguration(
                                        all -> all.retryStrategy(AwsRetryStrategy.doNotRetry())))))
        .records();
  }
}
