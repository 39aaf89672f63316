package dev.headway.port;

import org.jspecify.annotations.Nullable;

/** A port's request failed in a way that may pass. The library retries it; users never catch it. */
public sealed class StoreUnavailableException extends RuntimeException
    permits RecordLockedException {
  /** Creates the error. */
  public StoreUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
