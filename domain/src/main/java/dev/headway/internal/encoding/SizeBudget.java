package dev.headway.internal.encoding;

/**
 * Stops a codec early when a state is far over the size limit, before converting all of it takes
 * the heap. A state that is only somewhat over passes here, and is refused with its exact size. An
 * instance serves one conversion.
 */
public final class SizeBudget {
  /** DynamoDB's 409,600 bytes, less room for the keys and the library's own attributes. */
  public static final int MAX_STATE_BYTES = 400_000;

  private long left = 2L * MAX_STATE_BYTES;

  /** Starts with nothing spent. */
  public SizeBudget() {}

  /**
   * Counts bytes that the state is sure to take, such as one for each element of a list.
   *
   * @throws IllegalArgumentException if the state is now far over the limit
   */
  public void spend(long bytes) {
    left -= bytes;
    if (left < 0) {
      throw new IllegalArgumentException(
          "the state is over " + 2 * MAX_STATE_BYTES + " bytes; the limit is " + MAX_STATE_BYTES);
    }
  }

  /** Counts a list, a set or a map of that size, without its content, like {@link #spend}. */
  public void spendContainer(int size) {
    spend(1L + size);
  }
}
