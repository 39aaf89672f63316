package dev.headway.dynamodb;

import dev.headway.errors.LayoutMismatchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.dynamodb.model.IndexStatus;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** Compares an existing table with a layout. */
final class TableCheck {
  private TableCheck() {}

  /** Throws unless everything that exists fits. An index that is being deleted need not. */
  static void check(
      Table table, List<IndexSetup> indexes, TableDescription found, Optional<String> ttl) {
    TableLayout layout = table.layout;
    List<String> mismatches = new ArrayList<>();
    checkKeys(
        "the table", found.keySchema(), layout.partitionKey(), layout.sortKey(), found, mismatches);
    for (IndexSetup index : indexes) {
      index
          .in(found)
          .filter(there -> there.indexStatus() != IndexStatus.DELETING)
          .ifPresent(
              there -> {
                checkKeys(
                    "index " + there.indexName(),
                    there.keySchema(),
                    index.ref().partitionAttribute(),
                    index.ref().sortAttribute(),
                    found,
                    mismatches);
                index.shortfall(there.projection()).ifPresent(mismatches::add);
              });
    }
    ttl.filter(name -> !name.equals(layout.ttl()))
        .ifPresent(
            name ->
                mismatches.add(
                    "its TTL attribute is "
                        + name
                        + ", not "
                        + layout.ttl()
                        + ", so a field of that name would expire a record"));
    if (!mismatches.isEmpty()) {
      throw new LayoutMismatchException(
          "table "
              + table.name
              + " does not fit the layout: "
              + String.join("; ", mismatches)
              + ". Describe it with a TableLayout",
          null);
    }
  }

  private static void checkKeys(
      String owner,
      List<KeySchemaElement> schema,
      String partitionKey,
      String sortKey,
      TableDescription found,
      List<String> mismatches) {
    for (KeySchemaElement wanted : TableDefinition.schema(partitionKey, sortKey)) {
      String role = wanted.keyType() == KeyType.HASH ? "partition key" : "sort key";
      String actual =
          schema.stream()
              .filter(key -> key.keyType() == wanted.keyType())
              .map(KeySchemaElement::attributeName)
              .collect(Collectors.joining("+"));
      if (!actual.equals(wanted.attributeName())) {
        mismatches.add(
            "the %s of %s is %s, not %s"
                .formatted(
                    role, owner, actual.isEmpty() ? "absent" : actual, wanted.attributeName()));
      } else if (!found.attributeDefinitions().containsAll(TableDefinition.strings(actual))) {
        mismatches.add("the %s %s of %s is not a string".formatted(role, actual, owner));
      }
    }
  }
}
