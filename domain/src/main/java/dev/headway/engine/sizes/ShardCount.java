package dev.headway.engine.sizes;

import dev.headway.errors.InvalidInputException;

/** The limit on the shards of an index, and of the list over all owners. */
public final class ShardCount {
  /** The most shards. */
  public static final int MAX = 64;

  private ShardCount() {}

  /** Returns {@code count}, or throws {@link InvalidInputException} if it is out of range. */
  public static int check(Object subject, int count) {
    if (count < 1 || count > MAX) {
      throw new InvalidInputException(
          subject + ": there are 1 to " + MAX + " shards, not " + count, null);
    }
    return count;
  }
}
