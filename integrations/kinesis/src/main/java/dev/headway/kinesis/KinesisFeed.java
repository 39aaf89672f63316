package dev.headway.kinesis;

import com.amazonaws.services.dynamodbv2.streamsadapter.StreamsSchedulerFactory;
import com.amazonaws.services.dynamodbv2.streamsadapter.polling.DynamoDBStreamsPollingConfig;
import dev.headway.dynamodb.DynamoDbStorage;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.feed.Subscription;
import dev.headway.port.StoreUnavailableException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import software.amazon.awssdk.services.cloudwatch.CloudWatchAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;
import software.amazon.kinesis.common.ConfigsBuilder;
import software.amazon.kinesis.common.InitialPositionInStream;
import software.amazon.kinesis.common.InitialPositionInStreamExtended;
import software.amazon.kinesis.coordinator.CoordinatorConfig;
import software.amazon.kinesis.coordinator.Scheduler;
import software.amazon.kinesis.leases.LeaseManagementConfig;
import software.amazon.kinesis.lifecycle.LifecycleConfig;
import software.amazon.kinesis.metrics.MetricsConfig;
import software.amazon.kinesis.metrics.MetricsLevel;
import software.amazon.kinesis.metrics.NullMetricsFactory;
import software.amazon.kinesis.retrieval.RetrievalConfig;

/**
 * One worker of a fleet that shares a table's shards through the Kinesis Client Library. That keeps
 * the leases and places in tables of its own, and calls the handlers on one thread for each shard.
 * A new fleet begins at the oldest change in the stream.
 */
public final class KinesisFeed implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * The library's settings, to change before it starts.
   *
   * @param coordinator of the worker
   * @param leases of the shards. Worker metrics are off, since they ask the instance's metadata
   *     service
   * @param lifecycle of a shard's tasks
   * @param metrics they are off; give a factory to turn them on
   * @param retrieval of the records
   */
  public record Settings(
      CoordinatorConfig coordinator,
      LeaseManagementConfig leases,
      LifecycleConfig lifecycle,
      MetricsConfig metrics,
      RetrievalConfig retrieval) {}

  /** The library asks for this client even when it sends no metrics. */
  private static final class NoMetrics implements CloudWatchAsyncClient {
    @Override
    public String serviceName() {
      return SERVICE_NAME;
    }

    @Override
    public void close() {}
  }

  private final CompletableFuture<Void> stop;

  private final CompletableFuture<Void> ended;

  private KinesisFeed(String name, Scheduler scheduler, CompletableFuture<Void> stop) {

    this.stop = stop;
    this.ended =
        CompletableFuture.runAsync(
            scheduler, work -> new Thread(work, "headway-kinesis-" + name).start());
    var unused =
        stop.whenCompleteAsync(
            (result, failure) -> scheduler.startGracefulShutdown().join(),
            work -> new Thread(work).start());
  }

  /**
   * Like {@link #start(String, DynamoDbStorage, Subscription, DynamoDbStreamsClient,
   * DynamoDbAsyncClient, Consumer)}, with the default settings.
   */
  public static KinesisFeed start(
      String name,
      DynamoDbStorage storage,
      Subscription subscription,
      DynamoDbStreamsClient streams,
      DynamoDbAsyncClient leases) {
    return start(name, storage, subscription, streams, leases, settings -> {});
  }

  /**
   * Starts a worker, which runs until it is closed. The clients stay the caller's.
   *
   * @param name of the fleet, and of the table that the library creates for its leases
   * @param leases the client for that table
   * @throws LayoutMismatchException if the table's stream is off, or lacks old or new images
   */
  public static KinesisFeed start(
      String name,
      DynamoDbStorage storage,
      Subscription subscription,
      DynamoDbStreamsClient streams,
      DynamoDbAsyncClient leases,
      Consumer<Settings> change) {
    CompletableFuture<Void> stop = new CompletableFuture<>();
    StrictStreamsClient client = new StrictStreamsClient(name, streams, stop);
    ConfigsBuilder configs =
        new ConfigsBuilder(
            StreamsSchedulerFactory.createSingleStreamTracker(
                streamOf(storage.withStream(streams)),
                InitialPositionInStreamExtended.newInitialPosition(
                    InitialPositionInStream.TRIM_HORIZON)),
            name,
            client,
            leases,
            new NoMetrics(),
            UUID.randomUUID().toString(),
            () -> new ShardProcessor(storage, subscription, stop));
    Settings settings =
        new Settings(
            configs.coordinatorConfig(),
            configs.leaseManagementConfig(),
            configs.lifecycleConfig(),
            configs
                .metricsConfig()
                .metricsLevel(MetricsLevel.NONE)
                .metricsFactory(new NullMetricsFactory()),
            configs
                .retrievalConfig()
                .retrievalSpecificConfig(new DynamoDBStreamsPollingConfig(client)));
    settings.leases.workerUtilizationAwareAssignmentConfig().disableWorkerMetrics(true);
    change.accept(settings);
    return new KinesisFeed(
        name,
        StreamsSchedulerFactory.createScheduler(
            configs.checkpointConfig(),
            settings.coordinator,
            settings.leases,
            settings.lifecycle,
            settings.metrics,
            configs.processorConfig(),
            settings.retrieval,
            client),
        stop);
  }

  /**
   * Waits until the worker has ended.
   *
   * @throws HeadwayException if a place has expired, or a failure's policy has stopped it
   */
  public void awaitEnd() {
    ended.join();
    if (stop.handle((result, failure) -> failure).getNow(null) instanceof HeadwayException error) {
      throw error;
    }
  }

  /**
   * Lets the handlers that are running return, hands the shards over, and waits until the worker
   * has ended.
   */
  @Override
  public void close() {
    stop.complete(null);
    ended.join();
  }

  private static String streamOf(DynamoDbStorage storage) {
    try {
      return storage.changes().orElseThrow().current(TIMEOUT);
    } catch (StoreUnavailableException e) {
      throw new DeadlineExceededException(
          "the table could not be described (" + e.getMessage() + "); start the worker again", e);
    }
  }
}
