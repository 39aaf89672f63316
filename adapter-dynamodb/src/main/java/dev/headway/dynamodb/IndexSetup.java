package dev.headway.dynamodb;

import dev.headway.errors.InvalidInputException;
import dev.headway.port.IndexRef;
import dev.headway.port.Needs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.IndexStatus;
import software.amazon.awssdk.services.dynamodb.model.Projection;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/**
 * One index that a table must have.
 *
 * @param ref its names
 * @param everything whether it must project every attribute
 * @param attributes otherwise, those that it must project beside the keys
 */
record IndexSetup(IndexRef ref, boolean everything, List<String> attributes) {
  /** Returns the indexes for those needs. */
  static List<IndexSetup> of(Needs needs, TableLayout layout) {
    List<IndexSetup> indexes = new ArrayList<>();

    if (needs.inbox()) {
      indexes.add(new IndexSetup(layout.activityIndex(), false, SummaryItems.PROJECTED));
    }
    if (needs.allConversations()) {
      indexes.add(new IndexSetup(layout.adminIndex(), false, SummaryItems.PROJECTED));
    }
    needs.indexes().forEach((ref, state) -> indexes.add(new IndexSetup(ref, state, List.of())));
    if (indexes.stream().map(index -> index.ref.name()).distinct().count() < indexes.size()) {
      throw new InvalidInputException(
          "ensureTable: one index name is declared with different attributes: "
              + indexes.stream().map(IndexSetup::ref).toList(),
          null);
    }
    return indexes;
  }

  /** Returns the table's index of this name, in whatever state it is. */
  Optional<GlobalSecondaryIndexDescription> in(TableDescription table) {
    return table.globalSecondaryIndexes().stream()
        .filter(there -> there.indexName().equals(ref.name()))
        .findFirst();
  }

  /** Returns whether the table has this index, and it can be queried and will stay. */
  boolean isReadyIn(TableDescription table) {
    return in(table)
        .filter(
            there ->
                there.indexStatus() != IndexStatus.CREATING
                    && there.indexStatus() != IndexStatus.DELETING)
        .isPresent();
  }

  Projection projection() {
    return everything || attributes.isEmpty()
        ? Projection.builder()
            .projectionType(everything ? ProjectionType.ALL : ProjectionType.KEYS_ONLY)
            .build()
        : Projection.builder()
            .projectionType(ProjectionType.INCLUDE)
            .nonKeyAttributes(attributes)
            .build();
  }

  /** Returns how an existing index's projection falls short, if it does. */
  Optional<String> shortfall(Projection found) {
    if (found.projectionType() == ProjectionType.ALL
        || (!everything && found.nonKeyAttributes().containsAll(attributes))) {
      return Optional.empty();
    }
    return Optional.of(
        "index "
            + ref.name()
            + " must project "
            + (everything ? "everything" : "everything, or " + attributes));
  }
}
