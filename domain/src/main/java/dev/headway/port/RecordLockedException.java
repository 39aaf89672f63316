package dev.headway.port;

import org.jspecify.annotations.Nullable;

/**
 * A request was rejected because a transaction holds the item. That is contention and not overload,
 * so the library tries again soon.
 */
public final class RecordLockedException extends StoreUnavailableException {
  /** Creates the error. */
  public RecordLockedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
