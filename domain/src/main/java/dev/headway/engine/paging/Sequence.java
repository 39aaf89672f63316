package dev.headway.engine.paging;

import dev.headway.engine.time.BriefWait;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.DamagedDataException;
import dev.headway.paging.Listing;
import dev.headway.port.Head;
import dev.headway.port.Slice;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads items that are numbered, behind a head that says which there are. One that is missing for
 * no reason is awaited briefly and then reported, never skipped.
 *
 * @param <E> an item
 */
public abstract class Sequence<E> {
  private final Timing timing;
  private final String noun;

  /** Creates a sequence whose items messages call {@code noun}. */
  protected Sequence(Timing timing, String noun) {
    this.timing = timing;
    this.noun = noun;
  }

  /** Names the sequence in a message. */
  protected abstract Object subject();

  /** Reads the head. What it does not carry had its item before the items are read. */
  protected abstract Head head(Deadline deadline);

  /** Returns the numbers that the head shows. */
  protected abstract Span shown(Head head);

  /** Reads items, as {@link VersionStore#versions} does. */
  protected abstract Slice<E, Long> items(long first, long last, int limit, Duration timeout);

  /** Returns an item's number. */
  protected abstract long number(E item);

  /** Returns the items that the head holds itself. */
  protected List<E> onHead(Head head) {
    return List.of();
  }

  /** Returns which to show of the head's copy and the item. */
  protected E choose(E held, E item) {
    return item;
  }

  /** Returns whether an item is still shown. */
  protected boolean isKept(Head head, E item) {
    return true;
  }

  /** Returns the highest number below an item's that may have an item. */
  protected long below(E item) {
    return number(item) - 1;
  }

  /** Returns whether there is a reason for these numbers to have no items, such as retention. */
  protected boolean mayLack(Head head, Span gap, Deadline deadline) {
    return false;
  }

  /** Returns the start of a span, and the rest of it, which ends at the head that was read. */
  public Slice<E, Span> read(Span wanted, int limit, Deadline deadline) {
    BriefWait wait = new BriefWait(timing, deadline);
    Span rest = wanted;
    do {
      Head head = head(deadline);
      Span shown = shown(head);
      List<E> found = new ArrayList<>();
      rest = collect(head, rest.within(shown.low(), shown.high()), limit, found, deadline);
      if (rest.isEmpty() || !found.isEmpty()) {
        return new Slice<>(found, rest.isEmpty() ? null : rest);
      }
    } while (wait.waitLonger(subject()));
    throw missing(rest.first());
  }

  /** Like {@link #read(Span, int, Deadline)}, for a page. */
  public <T> Slice<T, Span> read(
      Span wanted, PageLimit limit, Loader<E, T> loader, Deadline deadline) {
    Slice<E, Span> slice = read(wanted, limit.items(), deadline);
    List<E> items = slice.items();
    return loader.load(
        slice,
        limit,
        index -> {
          long first = number(items.get(index));
          long last =
              slice.resume() == null ? number(items.get(items.size() - 1)) : slice.resume().last();
          return wanted.within(Math.min(first, last), Math.max(first, last));
        },
        deadline);
  }

  /** Returns all items, read as they are consumed. Each slice has a deadline of its own. */
  public Stream<E> all() {
    return all(Span.ALL, timing::deadline);
  }

  /** Returns those of a span, read as they are consumed. */
  public Stream<E> all(Span span, Supplier<Deadline> deadline) {
    return Pager.all(
        (@Nullable Span rest) ->
            read(rest == null ? span : rest, Listing.MAX_PAGE_SIZE, deadline.get()));
  }

  /** Returns one item; empty if the head does not show it. */
  public Optional<E> one(long number, Deadline deadline) {
    return read(new Span(number, number, false), 1, deadline).items().stream().findFirst();
  }

  /** Returns the error for an item that is not to be had. */
  protected DamagedDataException missing(long number) {
    return new DamagedDataException(
        subject() + ": " + noun + " " + number + " is missing; restore its item from a backup",
        null);
  }

  /** Adds items until it has some or meets a gap, and returns the rest of the span. */
  private Span collect(Head head, Span span, int limit, List<E> found, Deadline deadline) {
    Span rest = span;
    for (int size = limit; !rest.isEmpty() && found.isEmpty(); size = Listing.MAX_PAGE_SIZE) {
      Span asked = rest;
      int count = (int) Math.min(size, asked.size());
      Slice<E, Long> slice =
          timing.retry(
              subject(), deadline, timeout -> items(asked.first(), asked.last(), count, timeout));
      Span covered = slice.resume() == null ? asked : asked.before(slice.resume());
      NavigableMap<Long, E> known = new TreeMap<>();
      onHead(head).forEach(item -> known.put(number(item), item));

      slice.items().forEach(item -> known.merge(number(item), item, this::choose));
      for (E item : covered.select(known)) {
        if (!rest.contains(number(item))) {
          continue;
        }
        Span gap = rest.before(number(item));
        if (found.size() == limit || !(gap.isEmpty() || mayLack(head, gap, deadline))) {
          return rest;
        }
        if (isKept(head, item)) {
          found.add(item);
        }
        rest =
            rest.descending()
                ? rest.within(rest.low(), below(item))
                : rest.within(number(item) + 1, rest.high());
      }
      Span tail = rest.within(covered.low(), covered.high());
      if (!tail.isEmpty()) {
        if (!mayLack(head, tail, deadline)) {
          return rest;
        }
        rest = rest.skip(tail.size());
      }
    }
    return rest;
  }
}
