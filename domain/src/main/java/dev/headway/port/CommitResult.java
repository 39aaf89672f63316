package dev.headway.port;

import java.util.Map;

/** What one attempt at a {@link Commit} came to. */
public sealed interface CommitResult {
  /** The commit landed. */
  record Committed() implements CommitResult {}

  /**
   * An {@link Add} landed.
   *
   * @param head the head that it left
   */
  record Added(Head head) implements CommitResult {}

  /**
   * The head is no longer the commit's base. That may be this very commit's doing, so the library
   * goes on to find out who owns the next version.
   *
   * @param current the heads that failed their condition, as far as the store gave them
   * @param resent whether the client may have sent the request more than once
   */
  record Conflict(Map<RecordKey, Head> current, boolean resent) implements CommitResult {}

  /**
   * The attempt certainly did not land and never will, for a reason that passes.
   *
   * @param cause throttling, say, or a transaction that held the item
   */
  record TryAgain(Throwable cause) implements CommitResult {}

  /**
   * The attempt may have landed, or may land later.
   *
   * @param cause a timeout, say, or a server error
   */
  record Unknown(Throwable cause) implements CommitResult {}
}
