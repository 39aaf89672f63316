package dev.headway.engine.sizes;

import dev.headway.internal.encoding.Delta;
import dev.headway.internal.encoding.SizeBudget;
import dev.headway.internal.scalars.Utf8;
import dev.headway.port.Addition;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.Journal;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.Retention;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sizes that the engine reckons with: of items, of what a head carries, and on the heap. All
 * are estimates that err on the high side.
 */
public final class Sizes {
  /** DynamoDB's 409,600 bytes, less room for the keys and the library's own attributes. */
  public static final int MAX_STATE_BYTES = SizeBudget.MAX_STATE_BYTES;

  /**
   * The most that a message or an artifact may have: 4 MiB, and room for the names of its fields.
   */
  public static final int MAX_CONTENT_BYTES = 4_200_000;

  /** The most that a head carries, which keeps every commit and every read of it cheap. */
  public static final long MAX_CARRIED_BYTES = 32 * 1024;

  /** DynamoDB's limit on the items of a transaction. */
  public static final int MAX_TRANSACTION_ITEMS = 100;

  /** DynamoDB's 4 MB, less room for markers, what the heads carry, and the expressions. */
  public static final long MAX_TRANSACTION_BYTES = 3_500_000;

  /** How many items the engine writes or deletes in one call: one request on DynamoDB. */
  public static final int WRITE_BATCH = 25;

  /** How many items it reads by key in one call, likewise. */
  public static final int READ_BATCH = 100;

  public static final int WRITE_UNIT_BYTES = 1024;

  public static final double READ_UNIT_BYTES = 4096;
  private static final int ITEM_OVERHEAD = 256;
  private static final int HEAD_OVERHEAD = 200;
  private static final long REFERENCE_BYTES = 8;
  private static final int CARRIED_OVERHEAD = 16;
  private static final int ADDITION_OVERHEAD = 22;
  private static final int RETENTION_BYTES = 12;
  private static final int CACHED_HEAD_OVERHEAD = 700;

  private Sizes() {}

  /** Returns the size of an item with that content. */
  public static long item(Attributes content) {
    return ITEM_OVERHEAD + content.bytes();
  }

  /** Returns the size of an entry's item. */
  public static long item(Entry entry) {
    return item(entry.data())
        + entry.key().id().length()
        + (entry instanceof StoredVersion version && version.note().size() > 0
            ? version.note().bytes()
            : 0);
  }

  /** Returns the size of a head that carries nothing, but for its id. */
  public static long head(Attributes state) {
    return HEAD_OVERHEAD + state.bytes();
  }

  /**
   * Returns the size of a head that carries nothing, with the stamp of its newest version if that
   * is new.
   */
  public static long head(RecordKey key, Attributes state, @Nullable StoredVersion newest) {
    return head(state)
        + key.id().length()
        + (newest == null ? 0 : newest.note().bytes())
        // The keys of the activity index repeat the id and the owner.
        + (key.kind() == RecordKey.Kind.CONVERSATION
            ? key.id().length() + new Summary(state).owner().length()
            : 0);
  }

  /** Returns what a head's keys in derived indexes take, with the list of them. */
  public static long indexKeys(List<IndexEntry> entries) {
    return entries.stream()
        .mapToLong(
            entry -> Utf8.length(entry.partition() + entry.sort() + entry.index() + entry.index()))
        .sum();
  }

  /** Returns what a version takes on a head, where it is stored as its difference from the next. */
  public static long carried(StoredVersion version, Attributes successor) {
    return CARRIED_OVERHEAD
        + version.note().bytes()
        + Delta.between(successor, version.state()).bytes();
  }

  /** Returns what a request id takes on a head. */
  public static long carried(Marker marker) {
    return CARRIED_OVERHEAD
        + Utf8.length(marker.requestId())
        + marker.fingerprint().length()
        + marker.reason().bytes();
  }

  /** Returns what a message takes on a head. */
  public static long carried(StoredMessage message) {
    return 2L * CARRIED_OVERHEAD + message.data().bytes();
  }

  /** Returns what an entry that is no version takes on a head. */
  public static long carriedWhole(Entry entry) {
    return entry instanceof Marker marker ? carried(marker) : carried((StoredMessage) entry);
  }

  /** Returns the write units of an item of that size. */
  public static long writeUnits(long bytes) {
    return (bytes + WRITE_UNIT_BYTES - 1) / WRITE_UNIT_BYTES;
  }

  /**
   * Returns what an entry takes in a journal, where an add that repeats the one before takes a
   * byte.
   */
  public static long journal(Addition addition) {
    long bytes = ADDITION_OVERHEAD;
    Addition.Part before = null;
    for (Addition.Part part : addition.parts()) {
      bytes +=
          1
              + (before != null && before.amounts().equals(part.amounts())
                  ? 0
                  : part.amounts().bytes())
              + (part.note().size() == 0 || (before != null && before.note().equals(part.note()))
                  ? 0
                  : part.note().bytes())
              + (part.retention().equals(before == null ? Retention.ALL : before.retention())
                  ? 0
                  : RETENTION_BYTES)
              + (part.requestId().isEmpty()
                  ? 0
                  : 2 + Utf8.length(part.requestId()) + part.fingerprint().length());
      before = part;
    }
    return bytes;
  }

  /** Returns the read units of a consistent read of that many bytes. */
  public static double readUnits(long bytes) {
    return Math.ceil(Math.max(1, bytes) / READ_UNIT_BYTES);
  }

  /** Returns the heap that an entry takes. */
  public static long heap(Entry entry) {
    return ITEM_OVERHEAD + entry.data().footprint();
  }

  /** Returns the heap that a head takes in the cache. */
  public static long heap(RecordKey key, Head head) {
    long bytes = CACHED_HEAD_OVERHEAD + 2L * key.id().length() + head.state().footprint();
    for (StoredVersion version : head.carried()) {
      bytes +=
          version.number() == head.latest() || version.number() > head.base() ? 0 : heap(version);
    }
    for (Journal.Applied entry : head.journal().entries()) {
      // Its versions share all but their counters with the current state.
      bytes +=
          2 * journal(entry.addition())
              + entry.versions().size() * (ITEM_OVERHEAD + REFERENCE_BYTES * head.state().size());
    }
    for (Marker marker : head.carriedMarkers()) {
      bytes += heap(marker) + 2L * marker.requestId().length();
    }
    for (StoredMessage message : head.carriedMessages()) {
      bytes += heap(message);
    }
    return bytes;
  }
}
