package dev.headway.dynamodb;

import dev.headway.port.IndexRef;
import dev.headway.port.Needs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexUpdate;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughput;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughputDescription;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableRequest;

/** The requests that define a table and its indexes. */
final class TableDefinition {
  private TableDefinition() {}

  /** A new table always gets the activity index, which costs nothing while it is empty. */
  static CreateTableRequest.Builder create(TableLayout layout, Needs needs) {
    List<IndexSetup> indexes =
        IndexSetup.of(needs.and(new Needs(Map.of(), true, false, false)), layout);
    Stream<String> indexKeys =
        indexes.stream()
            .flatMap(
                index -> Stream.of(index.ref().partitionAttribute(), index.ref().sortAttribute()));
    return CreateTableRequest.builder()
        .billingMode(BillingMode.PAY_PER_REQUEST)
        .keySchema(schema(layout.partitionKey(), layout.sortKey()))
        .attributeDefinitions(
            strings(
                Stream.concat(Stream.of(layout.partitionKey(), layout.sortKey()), indexKeys)
                    .toArray(String[]::new)))
        .globalSecondaryIndexes(
            indexes.stream()
                .map(
                    index ->
                        GlobalSecondaryIndex.builder()
                            .indexName(index.ref().name())
                            .keySchema(schema(index.ref()))
                            .projection(index.projection())
                            .build())
                .toList());
  }

  /** A provisioned table's index gets the table's capacity. */
  static UpdateTableRequest.Builder addIndex(TableDescription found, IndexSetup index) {
    ProvisionedThroughputDescription capacity = found.provisionedThroughput();
    ProvisionedThroughput same =
        capacity == null || Objects.requireNonNullElse(capacity.writeCapacityUnits(), 0L) == 0
            ? null
            : ProvisionedThroughput.builder()
                .readCapacityUnits(capacity.readCapacityUnits())
                .writeCapacityUnits(capacity.writeCapacityUnits())
                .build();
    IndexRef ref = index.ref();
    return UpdateTableRequest.builder()
        .attributeDefinitions(
            Stream.concat(
                    found.attributeDefinitions().stream(),
                    strings(ref.partitionAttribute(), ref.sortAttribute()).stream())
                .distinct()
                .toList())
        .globalSecondaryIndexUpdates(
            GlobalSecondaryIndexUpdate.builder()
                .create(
                    create ->
                        create
                            .indexName(ref.name())
                            .keySchema(schema(ref))
                            .projection(index.projection())
                            .provisionedThroughput(same))
                .build());
  }

  static List<KeySchemaElement> schema(String partitionKey, String sortKey) {
    return List.of(
        KeySchemaElement.builder().attributeName(partitionKey).keyType(KeyType.HASH).build(),
        KeySchemaElement.builder().attributeName(sortKey).keyType(KeyType.RANGE).build());
  }

  private static List<KeySchemaElement> schema(IndexRef index) {
    return schema(index.partitionAttribute(), index.sortAttribute());
  }

  static List<AttributeDefinition> strings(String... names) {
    return Stream.of(names)
        .distinct()
        .map(
            name ->
                AttributeDefinition.builder()
                    .attributeName(name)
                    .attributeType(ScalarAttributeType.S)
                    .build())
        .toList();
  }
}
