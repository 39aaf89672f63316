package dev.headway.paging;

import java.util.List;
import java.util.Optional;

/**
 * Part of a {@link Listing}.
 *
 * @param items as many as were asked for, unless the list ended or the page has 8 MB of large
 *     messages or artifacts
 * @param cursor opaque, URL-safe text that continues this same list; empty on the last page
 * @param <T> an item
 */
public record Page<T>(List<T> items, Optional<String> cursor) {
  /** Copies the items. */
  public Page {
    items = List.copyOf(items);
  }
}
