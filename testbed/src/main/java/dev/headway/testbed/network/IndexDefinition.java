package dev.headway.testbed.network;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.testbed.network.ItemSizes.Attribute;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A global secondary index, as far as it decides what a write is billed. */
record IndexDefinition(Set<String> keys, Predicate<String> projects) {
  /** Reads the indexes that a {@code CreateTable} or an {@code UpdateTable} creates, by name. */
  static Map<String, IndexDefinition> createdBy(JsonNode request) {
    return Stream.concat(
            request.path("GlobalSecondaryIndexes").valueStream(),
            request.path("GlobalSecondaryIndexUpdates").findValues("Create").stream())
        .collect(Collectors.toMap(index -> index.get("IndexName").asText(), IndexDefinition::of));
  }

  private static IndexDefinition of(JsonNode index) {
    Set<String> keys = Set.copyOf(index.get("KeySchema").findValuesAsText("AttributeName"));
    JsonNode projection = index.get("Projection");
    Set<String> projected = new HashSet<>(Set.of("PK", "SK"));
    projected.addAll(keys);
    projection.path("NonKeyAttributes").forEach(name -> projected.add(name.asText()));
    boolean all = projection.path("ProjectionType").asText().equals("ALL");
    return new IndexDefinition(keys, name -> all || projected.contains(name));
  }

  /** Returns the write units of an item's change: a new key costs a deletion and a put. */
  int units(Map<String, Attribute> before, Map<String, Attribute> after) {
    Map<String, Attribute> old = entry(before);
    Map<String, Attribute> next = entry(after);
    if (old.equals(next)) {
      return 0;
    }
    int deletion = old.isEmpty() ? 0 : ItemSizes.units(old);
    int put = next.isEmpty() ? 0 : ItemSizes.units(next);
    return keys.stream().allMatch(key -> Objects.equals(old.get(key), next.get(key)))
        ? Math.max(deletion, put)
        : deletion + put;
  }

  private Map<String, Attribute> entry(Map<String, Attribute> item) {
    if (!item.keySet().containsAll(keys)) {
      return Map.of();
    }
    Map<String, Attribute> entry = new HashMap<>(item);
    entry.keySet().removeIf(projects.negate());
    return entry;
  }
}
