package dev.headway.feed;

import dev.headway.port.StreamRecord;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Types whose changes are wanted, each with its handler. Immutable. A handle's {@code onChange}
 * makes one, and {@code Headway.follow} runs it, as do the integrations for Lambda and the Kinesis
 * Client Library.
 */
public interface Subscription {
  /**
   * Returns both, so that one reader of the stream serves them. They must come from one instance.
   */
  Subscription and(Subscription other);

  /**
   * Returns a copy in which {@code policy} decides on each failure of the handlers that have no
   * policy yet, as by storing the change elsewhere and skipping it. It is not asked about a failure
   * of the store. If the policy throws, the change is tried again.
   */
  Subscription onFailure(Function<FeedFailure, FeedFailure.Action> policy);

  /**
   * Delivers the changes in one record of the stream on this thread, for a runtime that reads the
   * shards itself.
   *
   * @param stop a change that fails is tried again until this is done. If it is done already, each
   *     change has one attempt
   * @return whether every change was handled or skipped. If not, the cause has been logged, and no
   *     later record may be delivered first
   */
  boolean deliver(StreamRecord record, CompletableFuture<?> stop);
}
