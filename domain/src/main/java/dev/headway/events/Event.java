package dev.headway.events;

import java.time.Duration;

/**
 * Something that an instance did. No event holds users' state. A type is that of the first record.
 */
public sealed interface Event {
  /**
   * A commit landed.
   *
   * @param type of its record
   * @param writes how many calls it answered
   * @param took from its first send
   */
  record Committed(String type, int writes, Duration took) implements Event {}

  /**
   * A commit lost to another process, so its writes are decided again.
   *
   * @param type of its record
   * @param writes how many calls were in it
   */
  record Conflicted(String type, int writes) implements Event {}

  /**
   * A writer that kept losing claimed its turn.
   *
   * @param type of its record
   */
  record Claimed(String type) implements Event {}

  /**
   * A request failed in a way that may pass, and will be made again.
   *
   * @param cause the store's error, in words
   */
  record Retried(String cause) implements Event {}

  /**
   * A caller was told that the outcome of its commit is unknown.
   *
   * @param type of its record
   */
  record OutcomeUnknown(String type) implements Event {}

  /**
   * The items of one commit's versions and request ids have been written in the background.
   *
   * @param items how many
   * @param lag from the commit's first send
   */
  record HistoryWritten(int items, Duration lag) implements Event {}

  /**
   * The store billed a request. DynamoDB does not report this for failed conditions.
   *
   * @param readUnits of the table and its indexes
   * @param writeUnits likewise
   */
  record CapacityConsumed(double readUnits, double writeUnits) implements Event {}

  /**
   * A handler has taken the changes of one write.
   *
   * @param follower its name; empty without one
   * @param type of the record
   * @param changes how many
   * @param lag from the write, as exact as the store's clock and the stream's times
   */
  record ChangesDelivered(String follower, String type, int changes, Duration lag)
      implements Event {}

  /**
   * A change could not be read or its handler threw, or a follower has ended with an error.
   *
   * @param follower its name; empty without one
   * @param cause the name of the error's class
   */
  record FeedFailed(String follower, String cause) implements Event {}

  /**
   * The listener fell behind.
   *
   * @param events how many it missed
   */
  record Dropped(long events) implements Event {}
}
