package dev.headway.internal.encoding;

import java.util.function.Supplier;

/**
 * Stops a codec early when a state is far over the size limit, before converting all of it takes
 * the heap. A state that is only somewhat over passes here, and is refused with its exact size. An
 * instance serves one conversion.
 */
public final class SizeBudget {
  /** DynamoDB's 409,600 bytes, less room for the keys and the library's own attributes. */
  public static final int MAX_STATE_BYTES = 400_000;

  /** A codec has no parameter for the limit, and may be wrapped by users' own. */
  private static final ThreadLocal<Integer> LIMIT = ThreadLocal.withInitial(() -> MAX_STATE_BYTES);

  private final int limit = LIMIT.get();
  private long left = 2L * limit;

  /** Starts with nothing spent. */
  public SizeBudget() {}

  /** Runs conversions on this thread under another limit than that of a state. */
  public static <T> T within(int limit, Supplier<T> conversion) {
    int before = LIMIT.get();
    LIMIT.set(limit);
    try {
      return conversion.get();
    } finally {
      LIMIT.set(before);
    }
  }

  /**
   * Counts bytes that the state is sure to take, such as one for each element of a list.
   *
   * @throws IllegalArgumentException if the state is now far over the limit
   */
  public void spend(long bytes) {
    left -= bytes;
    if (left < 0) {
      throw new IllegalArgumentException(
          "the state is over " + 2L * limit + " bytes; the limit is " + limit);
    }
  }

  /** Counts a list, a set or a map of that size, without its content, like {@link #spend}. */
  public void spendContainer(int size) {
    spend(1L + size);
  }
}
