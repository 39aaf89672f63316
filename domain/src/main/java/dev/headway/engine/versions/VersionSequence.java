package dev.headway.engine.versions;

import dev.headway.engine.Engine;
import dev.headway.engine.paging.Sequence;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One record's versions: from their items, from what the head carries, and less what retention
 * took.
 */
public final class VersionSequence extends Sequence<StoredVersion> {

  private final Engine engine;
  private final RecordKey key;

  public VersionSequence(Engine engine, RecordKey key) {
    super(engine.timing(), "version");
    this.engine = engine;
    this.key = key;
  }

  /** Returns a version's own item. */
  public Optional<StoredVersion> item(long number, Deadline deadline) {
    return engine.request(key, deadline, timeout -> engine.store().version(key, number, timeout));
  }

  /** Returns whether the record has since been deleted, and then created with another state. */
  public boolean wasRecreated(StoredVersion since, Deadline deadline) {
    Span later = Span.ALL.within(since.number() + 1, Long.MAX_VALUE);
    Iterator<StoredVersion> versions = all(later, () -> deadline).iterator();
    for (StoredVersion before = since; versions.hasNext(); ) {
      StoredVersion next = versions.next();
      if (before.life() == StoredVersion.Life.DELETED && !next.state().equals(before.state())) {
        return true;
      }
      before = next;
    }
    return false;
  }

  /** Returns the items with the highest numbers, newest first, whatever the head says. */
  public List<StoredVersion> highest(int limit, Deadline deadline) {
    return downFrom(Long.MAX_VALUE, 1, limit, deadline);
  }

  /** Returns a version; empty if it is pruned, or the head has not reached it. */
  public Optional<StoredVersion> find(Head head, long number, Deadline deadline) {
    if (number < head.floor() || number > head.latest()) {
      return Optional.empty();
    }
    return item(number, deadline)
        .map(item -> choose(head.version(number).orElse(item), item))
        .or(() -> head.version(number))
        .or(() -> one(number, deadline))
        .filter(version -> isKept(head, version));
  }

  /**
   * Returns the number of the last version written at or before that time. A pruned version counts
   * as older than any time, so the result may be one; 0 if there is none at all.
   */
  public long lastAt(Head head, Instant time, Deadline deadline) {
    long low = head.floor() - 1;
    long high = head.latest();
    boolean timeless = false;
    Instant next = time;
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
        next = version.get().time();
      } else {
        low = number;
        timeless = version.isPresent() && version.get().commitId().isEmpty();
      }
    }
    if (next.isAfter(time) && engine.timing().isFromWrongClock(next)) {
      throw new DamagedDataException(
          key
              + ": version "
              + (high + 1)
              + " has the time "
              + next
              + " from a wrong clock, so "
              + time
              + " cannot be placed; mend the record",
          null);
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
  public Head head(Deadline deadline) {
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

  /**
   * An item outranks the head, whose attributes other code can change; but not an item that is left
   * over from before the head went back.
   */
  @Override
  public StoredVersion choose(StoredVersion held, StoredVersion item) {
    return held.isNotOwnedBy(item.commitId()) ? held : item;
  }

  @Override
  public boolean isKept(Head head, StoredVersion version) {
    return version.number() == head.latest() || !engine.timing().hasExpired(version.expiresAt());
  }

  /** Versions expire in order, so a gap is damage only above a version that has still to expire. */
  @Override
  public boolean mayLack(Head head, Span gap, Deadline deadline) {
    long lowest = Math.max(head.expiring().first(), head.floor());
    return head.expiring().covers(gap.low())
        && head.expiring().covers(gap.high())
        && (gap.low() == lowest
            || nearest(gap.low() - 1, lowest, deadline).stream().allMatch(this::allowsExpiryAbove));
  }

  private Optional<StoredVersion> nearest(long number, long lowest, Deadline deadline) {
    return downFrom(number, lowest, 1, deadline).stream().findFirst();
  }

  private List<StoredVersion> downFrom(long number, long lowest, int limit, Deadline deadline) {
    Long next = number;
    Slice<StoredVersion, Long> slice;
    do {
      long first = next;
      slice = engine.request(key, deadline, timeout -> items(first, lowest, limit, timeout));
      next = slice.resume();
      // A store that has looked and found nothing is not followed further, one number at a time.
    } while (slice.items().isEmpty() && next != null && next == number);
    return slice.items();
  }

  /** One that never expires says nothing of those above it. */
  private boolean allowsExpiryAbove(StoredVersion version) {
    return version.expiresAt() == 0 || engine.timing().mayBeDeleted(version.expiresAt());
  }
}
