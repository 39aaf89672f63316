package dev.headway.engine.feed;

import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How far a replay took the records that were changed around its time, so that the stream's older
 * changes of them are dropped (rule 27). What it cannot say, the table is asked for. It is for one
 * thread.
 */
public final class Replayed {
  /** For a change that no replay can have overtaken. */
  static final Replayed NONE = new Replayed(Instant.MAX, true);

  /** Of each kind. */
  private static final int MAX_REMEMBERED = 100_000;

  /**
   * A write lands this long after its version's time at most, since DynamoDB refuses older
   * requests.
   */
  private static final Duration LATEST_WRITE = Duration.ofMinutes(20);

  private final Instant began;
  private final Map<RecordKey.Kind, Map<RecordKey, Long>> numbers =
      new EnumMap<>(RecordKey.Kind.class);

  /** The kinds of which it may have forgotten a key. */
  private final Set<RecordKey.Kind> incomplete = EnumSet.noneOf(RecordKey.Kind.class);

  /** Starts empty. It is {@code complete} only if it will be told of the whole replay. */
  Replayed(Instant began, boolean complete) {
    this.began = began;
    if (!complete) {
      incomplete.addAll(List.of(RecordKey.Kind.values()));
    }
  }

  /** Notes that a replay has delivered that version, or a conversation as of that commit. */
  public void note(StoredVersion newest) {
    RecordKey key = newest.key();
    // A conversation's time is its activity, which an edit or an erase does not move, and other
    // code leaves no time at all.
    if (key.kind() == RecordKey.Kind.CONVERSATION
        || newest.commitId().isEmpty()
        || newest.time().plus(LATEST_WRITE).isAfter(began)) {
      Map<RecordKey, Long> ofKind = numbers.computeIfAbsent(key.kind(), kind -> new HashMap<>());
      if (ofKind.size() < MAX_REMEMBERED || ofKind.containsKey(key)) {
        ofKind.put(key, newest.number());
      } else {
        incomplete.add(key.kind());
      }
    }
  }

  /** Returns the highest number that is known to have been replayed; 0 if there is none. */
  public long through(RecordKey key) {
    return numbers.getOrDefault(key.kind(), Map.of()).getOrDefault(key, 0L);
  }

  /** Returns whether a replay may have shown something later than the stream does now. */
  public boolean mayBeAhead() {
    return !equals(NONE);
  }

  /** Returns whether a replay may have taken that record further than {@link #through} says. */
  public boolean isUnsure(RecordKey key) {
    return incomplete.contains(key.kind()) && through(key) == 0;
  }
}
