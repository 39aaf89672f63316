package dev.headway.errors;

import org.jspecify.annotations.Nullable;

/** A follower's place is no longer in the stream, so changes after it may be lost to it. */
public final class FeedExpiredException extends HeadwayException {
  /** Creates the error. The message names the follower, the cause and the remedy. */
  public FeedExpiredException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
