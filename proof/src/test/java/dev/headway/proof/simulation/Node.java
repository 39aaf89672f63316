package dev.headway.proof.simulation;

import dev.headway.Headway;
import dev.headway.conversations.ConversationAttribute;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.errors.HeadwayException;
import dev.headway.indexes.Index;
import dev.headway.indexes.IndexKeys;
import dev.headway.indexes.Key;
import dev.headway.records.Bounds;
import dev.headway.records.Counter;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** One instance of the library with its handles, its own network and its own clock. */
final class Node {
  record Account(long balance, String writer) {}

  /** A state that lists the writes that made it, so that it needs no history to be checked. */
  record Tokens(List<String> tokens) {
    static Tokens add(Optional<Tokens> before, String token) {
      return new Tokens(
          Stream.concat(before.stream().flatMap(state -> state.tokens.stream()), Stream.of(token))
              .toList());
    }
  }

  static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
  static final Index<Account> BY_BALANCE =
      Index.<Account>of(
              "GSI2",
              (id, account, time) -> IndexKeys.of(Key.of("accounts"), Key.of(account.balance())))
          .withShards(2);
  static final Index<String> LAST_SEEN =
      Index.of("GSI3", (id, state, time) -> IndexKeys.of(Key.of("devices"), Key.of(time)));
  static final ConversationAttribute<Integer> POSTS =
      ConversationAttribute.of("posts", Integer.class, 0);

  final Stage stage;
  final Tally tally;
  final Weather weather;
  final InstantSource clock;
  final Headway headway;
  final Records<Account> accounts;
  final Counter<Account> balance;

  /** This one is only added to, 1.00 at a time, and keeps only its last versions. */
  final Records<BigDecimal> hits;

  /** These are written from inside functions. */
  final Records<Tokens> nested;

  /** These get erased. */
  final Records<Tokens> notes;

  /** These keep only their last versions. */
  final Records<Tokens> logs;

  final Timeline<String> devices;
  final Conversations<Tokens> conversations;
  final Inbox<Tokens> inbox;
  final Inbox<Replies.Reply> replies;
  final Inbox<String> shortLived;

  Node(
      Stage stage,
      long origin,
      RandomGenerator random,
      double faultRate,
      Duration timeout,
      boolean adds,
      Tally tally) {
    this.stage = stage;
    this.tally = tally;
    weather = new Weather(stage, random.nextLong(), faultRate, tally);
    long skew = faultRate == 0 ? 0 : random.nextLong(-2000, 2000);
    if (skew != 0) {
      tally.fault(Fault.SKEWED_CLOCK);
    }
    clock = () -> START.plusNanos(stage.nanoTime() - origin).plusMillis(skew);
    headway =
        stage
            .instance(weather, () -> START.plusNanos(stage.nanoTime() - origin), random)
            .clock(clock)
            .timeout(timeout)
            .listener(tally::event)
            .cacheBytes(random.nextInt(4) == 0 ? 2000 : 1 << 20)
            .build();
    accounts =
        headway.records(
            "ACCOUNT",
            UsersCode.codec(),
            adds ? RecordOptions.defaults() : RecordOptions.index(BY_BALANCE));
    balance = accounts.counter("balance", Long.class, Bounds.atLeast(0));
    hits =
        headway.records(
            "HITS",
            BigDecimal.class,
            RecordOptions.<BigDecimal>defaults().keepLast(random.nextInt(12, 20)));
    notes = headway.records("NOTE", Tokens.class);
    nested = headway.records("NESTED", Tokens.class);
    logs = headway.records("LOG", Tokens.class, RecordOptions.<Tokens>defaults().keepLast(12));
    devices = headway.timeline("DEVICE", String.class, TimelineOptions.index(LAST_SEEN));
    conversations = headway.conversations(Tokens.class);
    inbox = conversations.of("ann");
    replies = headway.conversations(Replies.Reply.class).of("bob");
    shortLived =
        headway
            .conversations(
                String.class, ConversationOptions.<String>defaults().keepFor(ShortLivedChats.KEPT))
            .of("cid");
  }

  /** Waits for a write in its future form, and throws what the blocking form would. */
  <T> T await(CompletableFuture<T> write) {
    try {
      return stage.join(write);
    } catch (CompletionException e) {
      throw (HeadwayException) e.getCause();
    }
  }
}
