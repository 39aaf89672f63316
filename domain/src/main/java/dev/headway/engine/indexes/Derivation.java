package dev.headway.engine.indexes;

import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.write.Functions;
import dev.headway.errors.InvalidInputException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.internal.scalars.Names;
import dev.headway.port.IndexEntry;
import dev.headway.port.RecordKey;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.Optional;

/**
 * One declared index, bound to the codec that its function needs.
 *
 * @param index the declaration
 * @param codec reads the state
 * @param <T> the state's type
 */
record Derivation<T>(Index<T> index, CheckedCodec<T> codec) {
  /** Above every key, none of which may hold it. It is no character of any script. */
  static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);

  /** DynamoDB's limits, less room for a shard's number and for a range's upper bound. */
  private static final int MAX_PARTITION_BYTES = 2040;

  private static final int MAX_SORT_BYTES = 1020;

  Optional<IndexEntry> entry(RecordKey key, Attributes state, Instant time) {
    T value = codec.decode(key, state);
    String subject = key + " in " + index;
    Optional<IndexKeys> keys =
        Functions.apply(subject, (T given) -> index.function().keys(key.id(), given, time), value);
    return keys.map(
        found ->
            new IndexEntry(
                index.ref(),
                Shards.of(partition(subject, found.partition()), key.id(), index.shards()),
                sort(subject, found.sort())));
  }

  static String partition(Object subject, Key key) {
    return Names.check(subject, "partition key", key.toString(), MAX_PARTITION_BYTES);
  }

  static String sort(Object subject, Key key) {
    if (key.toString().contains(HIGHEST)) {
      throw new InvalidInputException(
          subject + ": a sort key cannot hold the non-character U+10FFFF", null);
    }
    return Names.check(subject, "sort key", key.toString(), MAX_SORT_BYTES);
  }
}
