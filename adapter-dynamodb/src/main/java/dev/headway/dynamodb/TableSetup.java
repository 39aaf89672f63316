package dev.headway.dynamodb;

import dev.headway.errors.StoreRejectedException;
import dev.headway.port.Needs;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.IndexStatus;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;
import software.amazon.awssdk.services.dynamodb.model.TimeToLiveDescription;
import software.amazon.awssdk.services.dynamodb.model.TimeToLiveStatus;

/**
 * Creates a table for a layout, or checks and completes the one that exists.
 *
 * <p>Many processes may do so at once. So each step looks at the table afresh and asks for what is
 * missing, and a refusal only leads to another look.
 */
final class TableSetup {
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);
  private static final Set<TableStatus> UNUSABLE =
      Set.of(
          TableStatus.ARCHIVING,
          TableStatus.ARCHIVED,
          TableStatus.INACCESSIBLE_ENCRYPTION_CREDENTIALS);

  private final Table table;
  private final Needs needs;
  private final boolean withStream;
  private final List<IndexSetup> indexes;
  private final AwsRequestOverrideConfiguration once = Table.once(REQUEST_TIMEOUT);

  /** Kept between steps, since DynamoDB answers only ten {@code DescribeTimeToLive} a second. */
  private Optional<String> ttlAttribute = Optional.empty();

  private boolean ttlIsKnown;
  private boolean triedTtlForReceipts;

  TableSetup(Table table, Needs needs, boolean withStream) {
    this.withStream = withStream;
    this.table = table;
    this.needs = needs;
    this.indexes = IndexSetup.of(needs, table.layout);
  }

  void ensure(SetupRetry retry) {
    retry.untilDone(table, this::step);
  }

  /**
   * Returns what is still to be waited for. Nothing is changed unless everything that exists fits.
   */
  private Optional<String> step() {
    TableDescription found = describe().orElseGet(this::create);
    TableStatus status = found.tableStatus();
    if (status == TableStatus.CREATING || status == TableStatus.DELETING) {
      ttlIsKnown = false;
      return Optional.of("its status is " + status);
    }
    if (status != null && UNUSABLE.contains(status)) {
      throw new StoreRejectedException(
          "ensureTable: table %s has the status %s; give DynamoDB access to its KMS key, or restore it from its backup"
              .formatted(table.name, status),
          null);
    }
    if (!ttlIsKnown) {
      ttlAttribute = describeTtl();
      ttlIsKnown = true;
    }
    TableCheck.check(table, indexes, found, ttlAttribute);
    boolean lacksStream = withStream && !StreamSetup.isOn(table, found);
    if (needs.expiry() && ttlAttribute.isEmpty()) {
      enableTtl();
    } else if (needs.inbox() && ttlAttribute.isEmpty() && !triedTtlForReceipts) {
      enableTtlForReceipts();
    }
    if (lacksStream) {
      if (isSettled(found)) {
        enableStream();
      }
      return Optional.of("its stream is not on");
    }
    // DynamoDB builds one index at a time, and other processes may be adding theirs.
    if (isSettled(found)) {
      indexes.stream()
          .filter(index -> index.in(found).isEmpty())
          .findFirst()
          .ifPresent(index -> addIndex(found, index));
    }
    return indexes.stream()
        .filter(index -> !index.isReadyIn(found))
        .findFirst()
        .map(index -> "index " + index.ref().name() + " is not active");
  }

  private Optional<TableDescription> describe() {
    try {
      return Optional.of(
          table
              .client
              .describeTable(request -> request.tableName(table.name).overrideConfiguration(once))
              .table());
    } catch (ResourceNotFoundException absent) {
      ttlIsKnown = false;
      return Optional.empty();
    }
  }

  private TableDescription create() {
    return table
        .client
        .createTable(
            TableDefinition.create(table.layout, needs)
                .streamSpecification(withStream ? StreamSetup.BOTH_IMAGES : null)
                .tableName(table.name)
                .overrideConfiguration(once)
                .build())
        .tableDescription();
  }

  private void addIndex(TableDescription found, IndexSetup index) {
    try {
      table.client.updateTable(
          TableDefinition.addIndex(found, index)
              .tableName(table.name)
              .overrideConfiguration(once)
              .build());
    } catch (DynamoDbException e) {
      throw new SetupRetry.ChangeRefused(
          "index "
              + index.ref().name()
              + " is missing, and table "
              + table.name
              + " did not add it",
          e);
    }
  }

  private void enableStream() {
    try {
      table.client.updateTable(
          request ->
              request
                  .tableName(table.name)
                  .streamSpecification(StreamSetup.BOTH_IMAGES)
                  .overrideConfiguration(once));
    } catch (DynamoDbException e) {
      throw new SetupRetry.ChangeRefused(
          "the change feed needs a stream, which table " + table.name + " did not turn on", e);
    }
  }

  private static boolean isSettled(TableDescription table) {
    return table.tableStatus() == TableStatus.ACTIVE
        && table.globalSecondaryIndexes().stream()
            .allMatch(index -> index.indexStatus() == IndexStatus.ACTIVE);
  }

  /**
   * Without TTL, receipts only take room, so a refusal ends nothing. An attribute of the
   * application's may be on other items, whose expiry nobody has asked for.
   */
  private void enableTtlForReceipts() {
    try {
      if (table.layout.ttl().startsWith(Attribute.RESERVED_PREFIX)) {
        enableTtl();
      }
    } catch (SetupRetry.ChangeRefused e) {
      if (e.mayPass(table)) {
        throw e;
      }
    }
    triedTtlForReceipts = true;
  }

  private void enableTtl() {
    // If this fails, another process may have been first.
    ttlIsKnown = false;
    try {
      table.client.updateTimeToLive(
          request ->
              request
                  .tableName(table.name)
                  .timeToLiveSpecification(
                      ttl -> ttl.attributeName(table.layout.ttl()).enabled(true))
                  .overrideConfiguration(once));
    } catch (DynamoDbException e) {
      throw new SetupRetry.ChangeRefused(
          "retention by age needs TTL, which table " + table.name + " did not turn on", e);
    }
    ttlAttribute = Optional.of(table.layout.ttl());
    ttlIsKnown = true;
  }

  private Optional<String> describeTtl() {
    return Optional.ofNullable(
            table
                .client
                .describeTimeToLive(
                    request -> request.tableName(table.name).overrideConfiguration(once))
                .timeToLiveDescription())
        .filter(
            ttl ->
                ttl.timeToLiveStatus() == TimeToLiveStatus.ENABLED
                    || ttl.timeToLiveStatus() == TimeToLiveStatus.ENABLING)
        .map(TimeToLiveDescription::attributeName);
  }
}
