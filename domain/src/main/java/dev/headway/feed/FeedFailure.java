package dev.headway.feed;

import java.util.Optional;

/**
 * A change that could not be read, or whose handler threw.
 *
 * @param subject names it, as in {@code WALLET#w1 version 7}
 * @param change empty if it could not be read
 * @param cause what was thrown
 * @param attempts how often it has failed in a row. Each process counts from 1
 */
public record FeedFailure(
    String subject, Optional<FeedChange> change, Throwable cause, int attempts) {
  /** What to do about it. */
  public enum Action {
    /** Try it again after a pause. Later changes wait. This is the default. */
    RETRY,
    /** Go on without it. */
    SKIP,
    /** End the follower, whose place stays before this change. */
    STOP
  }
}
