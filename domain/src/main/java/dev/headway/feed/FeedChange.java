package dev.headway.feed;

/** What all changes have in common. */
public interface FeedChange {
  /**
   * Returns 22 URL-safe characters that name this change. They are the same in each delivery, so
   * they serve as a request id, or as a queue's id for duplicates.
   */
  String changeId();

  /** Returns whether it comes from a replay of the table, and not from the stream. */
  boolean replayed();
}
