package dev.headway.conversations;

import dev.headway.errors.HeadwayException;

/** A post expected another last message than its conversation has. */
public final class LastMessageMismatchException extends HeadwayException {
  private final long last;

  /** Creates the error. */
  public LastMessageMismatchException(String message, long last) {
    super(message, null);
    this.last = last;
  }

  /** Returns the number of the last message that the post met; 0 if there was none. */
  public long last() {
    return last;
  }
}
