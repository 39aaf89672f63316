package dev.headway.conversations;

import dev.headway.engine.sizes.ShardCount;
import dev.headway.engine.time.TimeLimits;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * How conversations are kept. Start from {@link #defaults()}.
 *
 * @param preview gives a message's text for the inbox; if empty, that is its first string field
 *     among {@code text}, {@code content}, {@code body} and {@code message}, or the text of its
 *     parts
 * @param maxSkew how far ahead of the clock activity may be
 * @param adminShards of the list over all owners; 0 if there is none
 * @param maxAge how long messages, artifacts and idle conversations are kept; empty for ever
 * @param <M> the messages' type
 */
public record ConversationOptions<M>(
    Optional<Function<M, String>> preview,
    Duration maxSkew,
    int adminShards,
    Optional<Duration> maxAge) {
  /** Checks the age. */
  public ConversationOptions {
    maxAge.ifPresent(age -> TimeLimits.checkAge("ConversationOptions", age));
  }

  /**
   * Returns the default preview, a skew of five minutes, no list over all owners, and no retention.
   */
  public static <M> ConversationOptions<M> defaults() {
    return new ConversationOptions<>(Optional.empty(), Duration.ofMinutes(5), 0, Optional.empty());
  }

  /** Returns a copy with that preview. It is cut to 100 whole characters. */
  public ConversationOptions<M> withPreview(Function<M, String> text) {
    return new ConversationOptions<>(Optional.of(text), maxSkew, adminShards, maxAge);
  }

  /** Returns a copy with that skew. */
  public ConversationOptions<M> withMaxSkew(Duration skew) {
    return new ConversationOptions<>(preview, skew, adminShards, maxAge);
  }

  /** Returns a copy with a list over all owners. Each shard takes about 500 activities a second. */
  public ConversationOptions<M> withAdminList(int shards) {
    return new ConversationOptions<>(
        preview, maxSkew, ShardCount.check("ConversationOptions", shards), maxAge);
  }

  /**
   * Returns a copy whose messages and artifact versions expire at that age, by DynamoDB's TTL;
   * those written without this setting stay. A conversation that has been idle for that long is
   * hidden, and {@link Conversations#mend} erases it.
   */
  public ConversationOptions<M> keepFor(Duration age) {
    return new ConversationOptions<>(preview, maxSkew, adminShards, Optional.of(age));
  }
}
