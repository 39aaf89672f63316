package dev.headway.perf.feeds;

import java.time.Instant;

/** One process's way of keeping device reports and chats. Reads return how many items they got. */
public interface Feeds extends AutoCloseable {
  /** The size of every page. */
  int PAGE = 20;

  /** Stores a device's report at that time. */
  void report(String device, Instant time);

  /** Reads a device's latest report. */
  int latest(String device);

  /** Starts a conversation. */
  void start(String owner, String id);

  /** Posts a message, and moves its conversation to the top. */
  void post(String owner, String id);

  /** Moves a conversation to the top. */
  void touch(String owner, String id);

  /** Reads the first page of an inbox. */
  int inbox(String owner);

  /** Reads the newest page of messages, if the conversation is that owner's. */
  int messages(String owner, String id);

  /** Waits for what is written in the background. */
  default void flush() {}

  @Override
  default void close() {}
}
