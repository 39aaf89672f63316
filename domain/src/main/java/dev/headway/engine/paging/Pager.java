package dev.headway.engine.paging;

import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.InvalidCursorException;
import dev.headway.errors.InvalidInputException;
import dev.headway.paging.Listing;
import dev.headway.paging.Page;
import dev.headway.port.Slice;
import dev.headway.state.Attributes;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Pages and streams over anything that can be read a slice at a time.
 *
 * @param <T> an item
 */
public abstract class Pager<T> implements Listing<T> {
  /** A stream starts small, since many stop early, and grows to whole pages. */
  private static final int FIRST_STREAM_SLICE = 100;

  private final Timing timing;

  /** Creates a pager whose calls have the default deadline. */
  protected Pager(Timing timing) {
    this.timing = timing;
  }

  /** Names this list and no other, in cursors and in messages. */
  protected abstract String scope();

  /**
   * Reads at most what the limit allows, from {@code position}, or from the start if that is null.
   */
  protected abstract Slice<T, Attributes> read(
      @Nullable Attributes position, PageLimit limit, Deadline deadline);

  /**
   * Returns what an item must not share with another in its page or stream; null if none can come
   * twice.
   */
  protected @Nullable Object identity(T item) {
    return null;
  }

  @Override
  public Page<T> page(int size, @Nullable String cursor) {
    checkSize(scope(), size);
    Attributes position = cursor == null || cursor.isEmpty() ? null : open(scope(), cursor);
    Deadline deadline = timing.deadline();
    List<T> items = new ArrayList<>();
    PageLimit limit = new PageLimit(size);
    Predicate<T> isNew = firstSightings();
    do {
      Attributes at = position;
      Slice<T, Attributes> slice = resuming(scope(), at, () -> read(at, limit, deadline));
      List<T> fresh = slice.items().stream().filter(isNew).toList();
      items.addAll(fresh);
      limit.add(fresh.size());
      position = slice.resume();
    } while (position != null && limit.items() > 0);
    return new Page<>(items, Optional.ofNullable(position).map(at -> OpaqueText.seal(scope(), at)));
  }

  @Override
  public Stream<T> stream() {
    return StreamSupport.stream(new Reader(), false);
  }

  /** Returns the items of every slice from a null position on, read as they are consumed. */
  public static <E, P> Stream<E> all(Function<@Nullable P, Slice<E, P>> read) {
    return Stream.iterate(
            Optional.of(read.apply(null)),
            Optional::isPresent,
            slice -> slice.map(Slice::resume).map(read))
        .flatMap(slice -> slice.orElseThrow().items().stream());
  }

  /** Refuses a page's size that is out of range. */
  public static void checkSize(String scope, int size) {
    if (size < 1 || size > MAX_PAGE_SIZE) {
      throw new InvalidInputException(
          scope + ": a page has 1 to " + MAX_PAGE_SIZE + " items, not " + size, null);
    }
  }

  /** Refuses a range whose ends are the wrong way round. */
  protected static <C extends Comparable<C>> void checkRange(Object subject, C from, C to) {
    if (from.compareTo(to) > 0) {
      throw new InvalidInputException(
          subject
              + ": the range "
              + from
              + " to "
              + to
              + " runs backwards; put the lower end first, and use newestFirst()",
          null);
    }
  }

  /** Returns the position in a cursor, or throws {@link InvalidCursorException}. */
  public static Attributes open(String scope, String cursor) {
    try {
      return OpaqueText.open(scope, cursor);
    } catch (IllegalArgumentException e) {
      throw invalidCursor(scope, e);
    }
  }

  /** Reads from a position. A cursor is not signed, so that may hold anything. */
  public static <S> S resuming(String scope, @Nullable Attributes position, Supplier<S> read) {
    try {
      return read.get();
    } catch (IllegalArgumentException | DateTimeException e) {
      throw position == null ? e : invalidCursor(scope, e);
    }
  }

  private static InvalidCursorException invalidCursor(String scope, RuntimeException cause) {
    return new InvalidCursorException(
        scope + ": the cursor is damaged or belongs to another list; start from the first page",
        cause);
  }

  /** Returns a test that passes each item once. */
  private Predicate<T> firstSightings() {
    Set<Object> seen = new HashSet<>();
    return item -> {
      Object identity = identity(item);
      return identity == null || seen.add(identity);
    };
  }

  private final class Reader extends Spliterators.AbstractSpliterator<T> {
    private final Predicate<T> isNew = firstSightings();
    private Iterator<T> items = Collections.emptyIterator();
    private @Nullable Attributes position;
    private boolean started;

    Reader() {
      super(Long.MAX_VALUE, ORDERED | NONNULL);
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
      while (!items.hasNext()) {
        if (started && position == null) {
          return false;
        }
        Slice<T, Attributes> slice =
            read(
                position,
                new PageLimit(started ? MAX_PAGE_SIZE : FIRST_STREAM_SLICE),
                timing.deadline());
        started = true;
        items = slice.items().stream().filter(isNew).iterator();
        position = slice.resume();
      }
      action.accept(items.next());
      return true;
    }
  }
}
