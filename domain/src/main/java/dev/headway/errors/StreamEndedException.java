package dev.headway.errors;

import org.jspecify.annotations.Nullable;

/**
 * A stream was written to after it was closed, or after its message was finished, erased, dropped
 * or taken over.
 */
public final class StreamEndedException extends HeadwayException {
  /** Creates the error. The message names the record, the cause and the remedy. */
  public StreamEndedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
