package dev.headway.engine.records;

import dev.headway.engine.commit.Engine;
import dev.headway.engine.paging.Sequence;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One record's versions: from their items, from what the head carries, and less what retention
 * took.
 */
final class VersionSequence extends Sequence<StoredVersion> {
  /** DynamoDB deletes by its own clock, which may be this far ahead of ours. */
  private static final long CLOCK_MARGIN_SECONDS = 60;

  private final Engine engine;
  private final RecordKey key;

  VersionSequence(Engine engine, RecordKey key) {
    super(engine.timing(), "version");
    this.engine = engine;
    this.key = key;
  }

  /** Returns a version's own item. */
  Optional<StoredVersion> item(long number, Deadline deadline) {
    return engine.request(key, deadline, timeout -> engine.store().version(key, number, timeout));
  }

  /** Returns a version that the head has reached; empty if it is pruned. */
  Optional<StoredVersion> find(Head head, long number, Deadline deadline) {
    if (number < head.floor()) {
      return Optional.empty();
    }
    return item(number, deadline)
        .or(() -> head.version(number))
        .or(() -> one(number, deadline))
        .filter(version -> isKept(head, version));
  }

  /**
   * Returns the number of the last version written at or before that time. A pruned version counts
   * as older than any time, so the result may be one; 0 if there is none at all.
   */
  long lastAt(Head head, Instant time, Deadline deadline) {
    long low = head.floor() - 1;
    long high = head.latest();
    boolean timeless = false;
    for (long probe = high; low < high; probe = (low + high + 1) >>> 1) {
      long number = probe;
      long lowest = low + 1;
      // Where items expire, the nearest one below stands in, so that a gap hides none that stayed.
      Optional<StoredVersion> version =
          head.version(number)
              .or(
                  () ->
                      head.expiring().covers(number)
                          ? nearest(number, lowest, deadline)
                          : find(head, number, deadline));
      if (version.isPresent() && version.get().time().isAfter(time)) {
        high = version.get().number() - 1;
      } else {
        low = number;
        timeless = version.isPresent() && version.get().commitId().isEmpty();
      }
    }
    if (timeless) {
      throw new LayoutMismatchException(
          key
              + ": other code wrote version "
              + low
              + " without a time, so "
              + time
              + " cannot be placed",
          null);
    }
    return low;
  }

  @Override
  protected Object subject() {
    return key;
  }

  @Override
  protected Head head(Deadline deadline) {
    return engine.head(key, deadline);
  }

  @Override
  protected Span shown(Head head) {
    return Span.ALL.within(head.floor(), head.latest());
  }

  @Override
  protected Slice<StoredVersion, Long> items(long first, long last, int limit, Duration timeout) {
    return engine.store().versions(key, first, last, limit, timeout);
  }

  @Override
  protected long number(StoredVersion version) {
    return version.number();
  }

  @Override
  protected List<StoredVersion> onHead(Head head) {
    return Stream.concat(head.carried().stream(), Stream.ofNullable(head.newest())).toList();
  }

  @Override
  protected boolean isKept(Head head, StoredVersion version) {
    return version.number() == head.latest() || !engine.timing().hasExpired(version.expiresAt());
  }

  /** Versions expire in order, so a gap is damage only above a version that has still to expire. */
  @Override
  protected boolean mayLack(Head head, Span gap, Deadline deadline) {
    long lowest = Math.max(head.expiring().first(), head.floor());
    return head.expiring().covers(gap.low())
        && head.expiring().covers(gap.high())
        && (gap.low() == lowest
            || nearest(gap.low() - 1, lowest, deadline).stream().allMatch(this::allowsExpiryAbove));
  }

  private Optional<StoredVersion> nearest(long number, long lowest, Deadline deadline) {
    Long next = number;
    Slice<StoredVersion, Long> slice;
    do {
      long first = next;
      slice = engine.request(key, deadline, timeout -> items(first, lowest, 1, timeout));
      next = slice.resume();
      // A store that has looked and found nothing is not followed further, one number at a time.
    } while (slice.items().isEmpty() && next != null && next == number);
    return slice.items().stream().findFirst();
  }

  /** One that never expires says nothing of those above it. */
  private boolean allowsExpiryAbove(StoredVersion version) {
    return version.expiresAt() == 0
        || engine.timing().hasExpired(version.expiresAt() - CLOCK_MARGIN_SECONDS);
  }
}
