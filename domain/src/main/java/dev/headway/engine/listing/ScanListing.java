package dev.headway.engine.listing;

import static java.util.Objects.requireNonNull;

import dev.headway.checks.ScanOptions;
import dev.headway.engine.paging.Pager;
import dev.headway.errors.DamagedDataException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.paging.Page;
import dev.headway.paging.TableListing;
import dev.headway.state.Attributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * {@link TableListing} on a scan.
 *
 * @param shown makes what the list shows of an element, if anything
 * @param unreadable is told of what is left out, and by default throws
 * @param <E> what the scan makes
 * @param <T> an item of the list
 */
public record ScanListing<E, T>(
    ScanPlan<E> plan,
    Function<E, Optional<T>> shown,
    ScanOptions options,
    int segments,
    Consumer<HeadwayException> unreadable)
    implements TableListing<T> {
  private static final int MAX_SEGMENTS = 64;

  /** Creates a list that is read in one segment. */
  public ScanListing(ScanPlan<E> plan, Function<E, Optional<T>> shown, ScanOptions options) {
    this(
        plan,
        shown,
        options,
        1,
        error -> {
          throw error;
        });
  }

  @Override
  public TableListing<T> inParallel(int count) {
    if (count < 1 || count > MAX_SEGMENTS) {
      throw new InvalidInputException(
          plan.scope(1) + ": a scan has 1 to " + MAX_SEGMENTS + " segments, not " + count, null);
    }
    return new ScanListing<>(plan, shown, options, count, unreadable);
  }

  @Override
  public TableListing<T> skippingUnreadable(Consumer<HeadwayException> report) {
    return new ScanListing<>(plan, shown, options, segments, requireNonNull(report, "report"));
  }

  @Override
  public Page<T> page(int size, @Nullable String cursor) {
    Pager.checkSize(plan.scope(segments), size);
    TableScanner<E> scanner = scanner(cursor, size);
    List<T> items = new ArrayList<>();
    while (items.size() < size && scanner.hasStep()) {
      step(scanner, items::add);
    }
    Optional<String> next = scanner.report();
    if (next.isPresent()) {
      // The next page starts with a rate of its own.
      scanner.rate().count(0, 0);
    }
    return new Page<>(items, next);
  }

  @Override
  public Stream<T> stream() {
    TableScanner<E> scanner = scanner(null, Integer.MAX_VALUE);
    return StreamSupport.stream(
        new Spliterators.AbstractSpliterator<>(
            Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL) {
          private final Queue<T> found = new ArrayDeque<>(1);
          private boolean ended;

          @Override
          public boolean tryAdvance(Consumer<? super T> action) {
            while (found.isEmpty() && scanner.hasStep()) {
              step(scanner, found::add);
            }
            if (!found.isEmpty()) {
              action.accept(found.remove());
              return true;
            }
            if (!ended) {
              ended = true;
              var unused = scanner.report();
            }
            return false;
          }
        },
        false);
  }

  private void step(TableScanner<E> scanner, Consumer<T> out) {
    E element;
    try {
      element = scanner.step();
    } catch (DamagedDataException e) {
      unreadable.accept(e);
      if (!scanner.skip()) {
        throw e;
      }
      return;
    }
    try {
      Optional.ofNullable(element)
          .flatMap(shown)
          .ifPresent(
              item -> {
                scanner.countListed();
                out.accept(item);
              });
    } catch (UnreadableStateException e) {
      unreadable.accept(e);
    }
  }

  private TableScanner<E> scanner(@Nullable String cursor, int wanted) {
    String scope = plan.scope(segments);
    Attributes position =
        Optional.ofNullable(cursor)
            .filter(text -> !text.isEmpty())
            .or(options::cursor)
            .map(text -> Pager.open(scope, text))
            .orElse(null);
    return Pager.resuming(
        scope, position, () -> new TableScanner<>(plan, options, segments, position, wanted));
  }
}
