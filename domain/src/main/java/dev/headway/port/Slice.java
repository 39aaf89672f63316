package dev.headway.port;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one request gave of a longer list. It may be short, or even empty, with more to come.
 *
 * @param items what was found, in order
 * @param resume where to go on; null at the end
 * @param readUnits what a scan was billed for it; 0 for any other request, and where nothing is
 *     billed
 * @param <T> an item
 * @param <P> a position in the list
 */
public record Slice<T, P>(List<T> items, @Nullable P resume, double readUnits) {
  /** Copies the items. */
  public Slice {
    items = List.copyOf(items);
  }

  /** Creates a slice whose cost is not known. */
  public Slice(List<T> items, @Nullable P resume) {
    this(items, resume, 0);
  }

  /** Returns the same slice with its items and position in another form. */
  public <U, Q> Slice<U, Q> map(Function<T, U> item, Function<P, Q> position) {
    return new Slice<>(
        items.stream().map(item).toList(),
        resume == null ? null : position.apply(resume),
        readUnits);
  }
}
