package dev.headway.engine.indexes;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.IndexEntry;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Index keys for a state that the type reads inexactly, as it does a newer deployment's enum
 * constant. Its function then sees another value than the stored one, and may give the wrong keys.
 */
final class InexactReads {
  private InexactReads() {}

  /**
   * Returns the {@code derived} keys where they can be trusted, and otherwise the stored ones if
   * the write leaves those alone.
   */
  static List<IndexEntry> keysFor(
      Indexing indexing,
      Attributes state,
      StoredVersion previous,
      List<IndexEntry> stored,
      List<IndexEntry> derived) {
    RecordKey key = previous.key();
    List<IndexEntry> entries = derived;
    for (Derivation<?> index : indexing.declarations()) {
      Optional<IndexEntry> has = in(index, stored);
      Optional<IndexEntry> next = in(index, derived);
      if (has.isEmpty() || has.equals(next) || isExact(index.codec().open(key, state))) {
        continue;
      }
      Optional<IndexEntry> seen = index.entry(key, previous.state(), previous.time());
      if (seen.equals(has)) {
        continue;
      }
      if (!seen.equals(next)) {
        throw new InvalidInputException(
            key
                + ": its keys in "
                + index.index()
                + " may rest on a value that this type does not read exactly; upgrade the type, or run repairIndexes if it is the newest",
            null);
      }
      entries =
          Stream.concat(
                  entries.stream().filter(entry -> !next.equals(Optional.of(entry))), has.stream())
              .sorted(Indexing.ORDER)
              .toList();
    }
    return entries;
  }

  private static Optional<IndexEntry> in(Derivation<?> index, List<IndexEntry> entries) {
    return entries.stream().filter(entry -> entry.index().equals(index.index().ref())).findFirst();
  }

  private static boolean isExact(CheckedCodec.Opened<?> state) {
    return isExact(state.stored(), state.known());
  }

  /** Fields that only one side has are unknown ones and defaults. */
  private static boolean isExact(Value stored, Value known) {
    if (stored instanceof Attributes fields && known instanceof Attributes read) {
      return read.toMap().entrySet().stream()
          .allMatch(
              field ->
                  isExact(
                      Objects.requireNonNullElse(fields.get(field.getKey()), field.getValue()),
                      field.getValue()));
    }
    if (stored instanceof Value.ListOf list && known instanceof Value.ListOf read) {
      return list.values().size() == read.values().size()
          && IntStream.range(0, read.values().size())
              .allMatch(i -> isExact(list.values().get(i), read.values().get(i)));
    }
    return stored.normalised().equals(known.normalised());
  }
}
