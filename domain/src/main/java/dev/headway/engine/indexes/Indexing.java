package dev.headway.engine.indexes;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.sizes.Sizes;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import dev.headway.port.IndexEntry;
import dev.headway.port.IndexRef;
import dev.headway.port.RecordKey;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The indexes that an instance has declared for one type. All its handles of that type share them,
 * so that none of them can write a state without its keys.
 */
public final class Indexing {
  /** DynamoDB's default quota, less the activity index. */
  private static final int MAX_INDEXES = 19;

  static final Comparator<IndexEntry> ORDER = Comparator.comparing(entry -> entry.index().name());

  private final Predicate<String> reserved;

  private volatile Map<String, Derivation<?>> byName = Map.of();

  /** Starts with no index, on a store that keeps the {@code reserved} attribute names to itself. */
  public Indexing(Predicate<String> reserved) {
    this.reserved = reserved;
  }

  /** Adds an index, in place of any earlier one of that name. */
  public synchronized <T> void declare(String type, Index<T> index, CheckedCodec<T> codec) {
    Map<String, Derivation<?>> next = new TreeMap<>(byName);
    next.put(index.ref().name(), new Derivation<>(index, codec));
    List<String> attributes =
        next.values().stream().flatMap(each -> attributes(each.index().ref())).toList();
    if (next.size() > MAX_INDEXES || Set.copyOf(attributes).size() < attributes.size()) {
      throw new InvalidInputException(
          type
              + ": a type has at most "
              + MAX_INDEXES
              + " indexes, each with attributes of its own",
          null);
    }
    if (attributes(index.ref()).anyMatch(reserved)) {
      throw new InvalidInputException(
          type
              + ": "
              + index
              + " uses a key of the table or of the activity index, or a reserved name; give it other attributes",
          null);
    }
    byName = next;
  }

  /** Returns whether no index is declared. */
  public boolean isEmpty() {
    return byName.isEmpty();
  }

  /** Returns whether the store or an index uses that attribute, so that no state may. */
  public boolean reserves(String attribute) {
    return reserved.test(attribute)
        || (!byName.isEmpty()
            && byName.values().stream()
                .flatMap(each -> attributes(each.index().ref()))
                .anyMatch(attribute::equals));
  }

  /** Returns how a required index, with its number of shards, differs from the declarations. */
  Optional<String> mismatch(String name, Value shards) {
    Derivation<?> declared = byName.get(name);
    if (declared == null) {
      return Optional.of("which this instance does not declare; add it to the handle's options");
    }
    return Optional.of(
            "in "
                + ((Value.Num) shards).value()
                + " shards, and this instance declares "
                + declared.index().shards()
                + "; declare as many")
        .filter(any -> !shards.equals(Value.Num.of(declared.index().shards())));
  }

  boolean declares(IndexEntry entry) {
    return byName.containsKey(entry.index().name());
  }

  /** Returns the list of required indexes with the declared ones added. */
  Attributes addDeclared(Attributes list) {
    Map<String, Value> all = new HashMap<>(list.toMap());
    byName.forEach((name, each) -> all.put(name, Value.Num.of(each.index().shards())));
    return Attributes.of(all);
  }

  /** Returns the declarations. */
  Collection<Derivation<?>> declarations() {
    return byName.values();
  }

  /**
   * Returns the index keys of a state that was written at that time.
   *
   * @param before the head's keys so far. Those of an index that only a newer deployment declares
   *     stay
   */
  List<IndexEntry> derive(RecordKey key, Attributes state, Instant time, List<IndexEntry> before) {
    Map<String, Derivation<?>> declared = byName;
    if (declared.isEmpty()) {
      return before;
    }
    List<IndexEntry> entries =
        Stream.concat(
                before.stream().filter(entry -> !declared.containsKey(entry.index().name())),
                declared.values().stream().flatMap(each -> each.entry(key, state, time).stream()))
            .sorted(ORDER)
            .toList();
    if (state.bytes() + Sizes.indexKeys(entries) > Sizes.MAX_STATE_BYTES) {
      throw new InvalidInputException(
          key + ": the state and its index keys are over " + Sizes.MAX_STATE_BYTES + " bytes",
          null);
    }
    return entries;
  }

  /** Returns the declaration with that index's name. */
  Derivation<?> declared(String type, Index<?> index) {
    Derivation<?> derivation = byName.get(index.ref().name());
    if (derivation == null) {
      throw new InvalidInputException(
          type + ": " + index + " is not declared for this type; add it to the options", null);
    }
    return derivation;
  }

  private static Stream<String> attributes(IndexRef index) {
    return Stream.of(index.partitionAttribute(), index.sortAttribute());
  }
}
