package dev.headway.port;

import dev.headway.state.Value;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The request to append an entry to a head's journal. Its condition is relative to a head that the
 * writer has seen, however long ago, so that many processes' adds hold at once.
 *
 * @param key the record
 * @param seen a head with a live version, on which the request ids were new
 * @param addition the entry
 * @param limit the newest version's number must be below this
 * @param ranges where each attribute that is added to must lie beforehand
 */
public record Add(
    RecordKey key, Head seen, Addition addition, long limit, Map<String, Range> ranges) {
  /**
   * The numbers from one to another, both included.
   *
   * @param low the least
   * @param high the greatest
   */
  public record Range(BigDecimal low, BigDecimal high) {
    /** Returns whether that is a number in the range. */
    public boolean contains(@Nullable Value value) {
      return value instanceof Value.Num number
          && number.value().compareTo(low) >= 0
          && number.value().compareTo(high) <= 0;
    }

    /** Returns what lies in both. */
    public Range and(Range other) {
      return new Range(low.max(other.low), high.min(other.high));
    }
  }

  /** Copies the map. */
  public Add {
    ranges = Map.copyOf(ranges);
  }

  /** Returns whether the whole condition holds. */
  public boolean holdsOn(Head stored) {
    return mayStillLand(stored) && isNewTo(stored) && isWithinRanges(stored);
  }

  /** Returns whether the clauses hold that stay false once they are. */
  public boolean mayStillLand(Head stored) {
    return stored.token().commitId().equals(seen.token().commitId())
        && stored.token().turn() == seen.token().turn()
        && stored.showsAddsSince(seen)
        && stored.latest() < limit;
  }

  /** Returns whether the journal has neither this entry nor one of its request ids. */
  public boolean isNewTo(Head stored) {
    List<String> ids = addition.requestIds();
    return stored.journal().entries().stream()
        .map(Journal.Applied::addition)
        .noneMatch(
            other ->
                other.commitId().equals(addition.commitId())
                    || (!ids.isEmpty() && !Collections.disjoint(ids, other.requestIds())));
  }

  /** Returns whether each attribute is a number in its range. */
  public boolean isWithinRanges(Head stored) {
    return ranges.entrySet().stream()
        .allMatch(range -> range.getValue().contains(stored.state().get(range.getKey())));
  }
}
