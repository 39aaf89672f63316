package dev.headway.feed;

/**
 * What a replay announces. Between the two, everything that the table holds of the subscribed types
 * is delivered.
 */
public enum Replay {
  /** It begins. What has been removed from the table without a trace will not be mentioned. */
  BEGINS,
  /** It has ended, and the stream follows. */
  ENDS
}
