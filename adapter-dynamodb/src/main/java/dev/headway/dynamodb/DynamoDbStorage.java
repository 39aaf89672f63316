package dev.headway.dynamodb;

import static java.util.Objects.requireNonNull;

import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.events.Event;
import dev.headway.internal.scalars.Names;
import dev.headway.port.ChangeStream;
import dev.headway.port.ConversationIndex;
import dev.headway.port.HistoryMode;
import dev.headway.port.Needs;
import dev.headway.port.Storage;
import dev.headway.port.StreamRecord;
import dev.headway.port.TimeBudget;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.streams.DynamoDbStreamsClient;

/**
 * Storage in one DynamoDB table, which other items may share. Immutable: each {@code with} method
 * returns a copy.
 *
 * <p>The client stays the caller's, and is never closed. Its settings need no change: the library
 * gives each of its own requests a timeout, and does the retrying itself.
 */
public final class DynamoDbStorage implements Storage {
  private final ObservedClient client;
  private final String tableName;
  private final TableLayout layout;
  private final HistoryMode mode;
  private final Table table;
  private final @Nullable Consumer<Event.CapacityConsumed> meter;
  private final @Nullable InstantSource trustedClock;
  private final @Nullable DynamoDbStreamsClient streams;

  private DynamoDbStorage(
      ObservedClient client,
      String tableName,
      TableLayout layout,
      HistoryMode mode,
      @Nullable Consumer<Event.CapacityConsumed> meter,
      @Nullable InstantSource trustedClock,
      @Nullable DynamoDbStreamsClient streams) {
    this.streams = streams;
    this.trustedClock = trustedClock;
    this.meter = meter;
    this.client = client;
    this.tableName = Names.check("DynamoDbStorage", "table name", tableName, 1024);
    this.layout = requireNonNull(layout, "layout");
    this.mode = requireNonNull(mode, "mode");
    this.table = new Table(client, tableName, layout, new Billing(meter));
  }

  /**
   * Returns storage in that table, with the default layout and history written after the update.
   *
   * @throws InvalidInputException if the AWS SDK is older than 2.31.0
   */
  public static DynamoDbStorage of(DynamoDbClient client, String tableName) {
    SdkVersion.check();
    StoreClock clock = new StoreClock(InstantSource.system(), System::nanoTime);
    return new DynamoDbStorage(
        new ObservedClient(requireNonNull(client, "client"), clock),
        tableName,
        TableLayout.defaults(),
        HistoryMode.AFTER_UPDATE,
        null,
        null,
        null);
  }

  /** Returns the same storage with that history mode. */
  public DynamoDbStorage withHistory(HistoryMode mode) {
    return new DynamoDbStorage(client, tableName, layout, mode, meter, trustedClock, streams);
  }

  /** Returns the same storage with other attribute names or key prefixes. */
  public DynamoDbStorage withLayout(TableLayout layout) {
    return new DynamoDbStorage(client, tableName, layout, mode, meter, trustedClock, streams);
  }

  /**
   * Returns the same storage, taking {@code clock} for the table's time and never asking DynamoDB.
   * It is for tests that set the time.
   */
  public DynamoDbStorage withClock(InstantSource clock) {
    return new DynamoDbStorage(
        client, tableName, layout, mode, meter, requireNonNull(clock, "clock"), streams);
  }

  /**
   * Returns the same storage with the change feed, which it reads through that client. {@code
   * ensureTable()} then turns the table's stream on. The client stays the caller's.
   */
  public DynamoDbStorage withStream(DynamoDbStreamsClient streamsClient) {
    return new DynamoDbStorage(
        client,
        tableName,
        layout,
        mode,
        meter,
        trustedClock,
        requireNonNull(streamsClient, "streamsClient"));
  }

  /**
   * Returns a record of this table's stream as {@link dev.headway.feed.Subscription#deliver} takes
   * it, for a runtime that reads the stream itself.
   *
   * @throws LayoutMismatchException if the stream lacks old or new images, or has other keys
   */
  public StreamRecord streamRecord(software.amazon.awssdk.services.dynamodb.model.Record record) {
    return new ItemRecord(table, record);
  }

  /**
   * Creates the table, on demand, and waits until it is active; or checks the one that exists.
   * {@code Headway.ensureTable()} does the same, and also adds what its handles have declared. Many
   * processes may call it at once.
   *
   * @return this storage
   * @throws LayoutMismatchException naming every way in which the table does not fit the layout
   */
  public DynamoDbStorage ensureTable() {
    prepare(Needs.NONE);
    return this;
  }

  @Override
  public void prepare(Needs needs) {
    new TableSetup(table, needs, streams != null).ensure(SetupRetry.REAL_TIME);
  }

  /**
   * Returns the system clock, corrected if DynamoDB's replies show it to be more than a minute off.
   * All copies of this storage learn from each other's replies.
   */
  @Override
  public InstantSource clock() {
    return trustedClock != null ? trustedClock : client.clock;
  }

  /**
   * Reads one absent item if no reply has come yet, or if the system clock has jumped since the
   * last one.
   */
  @Override
  public void syncClock(Duration timeout) {
    if (trustedClock == null) {
      client.clock.sync(timeout, left -> table.ping("reading the time", new TimeBudget(left)));
    }
  }

  @Override
  public ConversationIndex conversations() {

    return new DynamoDbConversations(table, new Queries(table));
  }

  @Override
  public VersionStore versions() {
    return new DynamoDbVersionStore(table, mode);
  }

  @Override
  public Optional<ChangeStream> changes() {
    return Optional.ofNullable(streams)
        .map(given -> new DynamoDbStream(table, given, new RequestTimeouts()));
  }

  @Override
  public Storage metered(Consumer<Event.CapacityConsumed> meter) {
    return new DynamoDbStorage(client, tableName, layout, mode, meter, trustedClock, streams);
  }
}
