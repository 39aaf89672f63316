package dev.headway.engine.paging;

/**
 * What is left of one page: in items, and in bytes of the large content that is loaded apart from
 * them.
 */
public final class PageLimit {
  private static final long MAX_BYTES = 8L << 20;

  private int items;
  private long bytes;
  private boolean full;

  public PageLimit(int items) {
    this.items = items;
  }

  /** Returns how many more items the page takes. */
  public int items() {
    return full ? 0 : items;
  }

  /** Counts in the large content of one item, or returns false and ends the page. */
  public boolean take(long more) {
    full |= bytes + more > MAX_BYTES && bytes > 0;
    bytes += more;
    return !full;
  }

  /** Counts in items that are on the page. */
  public void add(int count) {
    items -= count;
  }
}
