package dev.headway.engine.heads;

import org.jspecify.annotations.Nullable;

/** The type names of the heads in which the library keeps data of its own. */
public final class OwnTypes {
  /** The indexes that each type requires. */
  public static final String INDEXES = "hw_indexes";

  /** Each follower's place and lease. */
  public static final String FOLLOWERS = "hw_followers";

  private OwnTypes() {}

  public static boolean contains(@Nullable String type) {
    return INDEXES.equals(type) || FOLLOWERS.equals(type);
  }
}
