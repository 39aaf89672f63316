package dev.headway;

import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.RecordCodec;
import dev.headway.engine.feed.Followers;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.transactions.StoredTransactions;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.errors.FeedExpiredException;
import dev.headway.errors.HeadwayException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.LayoutMismatchException;
import dev.headway.errors.StoreRejectedException;
import dev.headway.feed.FollowOptions;
import dev.headway.feed.Follower;
import dev.headway.feed.Subscription;
import dev.headway.port.Storage;
import dev.headway.records.RecordOptions;
import dev.headway.records.Records;
import dev.headway.state.Codec;
import dev.headway.timelines.Timeline;
import dev.headway.timelines.TimelineOptions;
import dev.headway.transactions.Transactions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The library's entry point. An application keeps one for each table, shares it among its threads
 * and closes it on the way out: writes combine, and heads are remembered, within an instance.
 *
 * <pre>{@code
 * try (Headway headway = Headway.on(DynamoDbStorage.of(client, "app"))) {
 *   Records<Wallet> wallets = headway.records("WALLET", Wallet.class);
 *   wallets.update("w1", wallet -> wallet.deposit(TEN));
 * }
 * }</pre>
 */
public final class Headway implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Headway.class.getName());

  private final Storage storage;
  private final Engine engine;
  private final Catalog catalog;
  private final Followers followers;
  private final Runnable stopThreads;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Void> flushed = new CompletableFuture<>();

  Headway(Storage storage, Engine engine, Catalog catalog, Runnable stopThreads) {
    this.storage = storage;
    this.catalog = catalog;
    this.engine = engine;
    this.followers = new Followers(engine);
    this.stopThreads = stopThreads;
  }

  /** Returns an instance with the default settings. It makes no request until it is used. */
  public static Headway on(Storage storage) {
    return builder(storage).build();
  }

  /** Returns a builder, for other settings. */
  public static HeadwayBuilder builder(Storage storage) {
    return new HeadwayBuilder(storage);
  }

  /**
   * Returns the records of one type, whose state is a Java record.
   *
   * @param type the first part of their keys, such as {@code WALLET}
   * @throws InvalidInputException if the name or one of the state's fields cannot be stored
   */
  public <T> Records<T> records(String type, Class<T> stateType) {
    return records(type, stateType, RecordOptions.defaults());
  }

  /**
   * Like {@link #records(String, Class)}, with indexes or retention. From then on, every handle of
   * that type in this instance keeps those indexes.
   */
  public <T> Records<T> records(String type, Class<T> stateType, RecordOptions<T> options) {
    return records(type, RecordCodec.of(type, stateType), options);
  }

  /** Returns the records of one type, whose state {@code codec} stores. */
  public <T> Records<T> records(String type, Codec<T> codec) {
    return records(type, codec, RecordOptions.defaults());
  }

  /** Like {@link #records(String, Class, RecordOptions)}, with a codec. */
  public <T> Records<T> records(String type, Codec<T> codec, RecordOptions<T> options) {
    return catalog.records(type, codec, options);
  }

  /** Returns the way to write several records atomically. */
  public Transactions transactions() {
    return new StoredTransactions(engine);
  }

  /**
   * Returns the timelines of one type, whose reports are Java records.
   *
   * @param type the first part of their keys, such as {@code DEVICE}
   */
  public <T> Timeline<T> timeline(String type, Class<T> stateType) {
    return timeline(type, stateType, TimelineOptions.defaults());
  }

  /** Like {@link #timeline(String, Class)}, with indexes, retention or another skew. */
  public <T> Timeline<T> timeline(String type, Class<T> stateType, TimelineOptions<T> options) {
    return timeline(type, RecordCodec.of(type, stateType), options);
  }

  /** Like {@link #timeline(String, Class, TimelineOptions)}, with a codec. */
  public <T> Timeline<T> timeline(String type, Codec<T> codec, TimelineOptions<T> options) {
    return catalog.timeline(type, codec, options);
  }

  /** Returns the conversations, whose messages are Java records or strings. */
  public <M> Conversations<M> conversations(Class<M> messageType) {
    return conversations(messageType, ConversationOptions.defaults());
  }

  /** Like {@link #conversations(Class)}, with another preview or a list over all owners. */
  public <M> Conversations<M> conversations(Class<M> messageType, ConversationOptions<M> options) {
    return conversations(RecordCodec.of("conversations", messageType), options);
  }

  /** Like {@link #conversations(Class, ConversationOptions)}, with a codec. */
  public <M> Conversations<M> conversations(Codec<M> codec, ConversationOptions<M> options) {
    return catalog.conversations(codec, options);
  }

  /**
   * Like {@link #follow(String, Subscription, FollowOptions)}, from the oldest change in the
   * stream.
   */
  public Follower follow(String name, Subscription subscription) {
    return follow(name, subscription, FollowOptions.defaults());
  }

  /**
   * Starts delivering a subscription's changes in the background, from the place that the table
   * keeps under that name. While another follower has the name, in any process, this one waits to
   * take over.
   *
   * @param name any text of 1 to 256 bytes. It stands for these types, and can take on more
   * @throws LayoutMismatchException if the table's stream is off, or lacks old or new images
   * @throws FeedExpiredException if its place has expired, unless the options have a replay
   */
  public Follower follow(String name, Subscription subscription, FollowOptions options) {
    return followers.follow(name, subscription, options);
  }

  /**
   * Like {@link #follow(String, Subscription, FollowOptions)}, but it keeps no place and writes
   * nothing.
   */
  public Follower tail(Subscription subscription, FollowOptions options) {
    return followers.tail(subscription, options);
  }

  /**
   * Creates the table, or checks the one that exists, and adds the indexes and the TTL that the
   * handles made so far need. It waits until all is active. In memory it has nothing to do.
   *
   * @throws LayoutMismatchException naming every way in which an existing table does not fit
   */
  public void ensureTable() {
    storage.prepare(catalog.needs());
  }

  /**
   * Waits until every write that has been acknowledged has its history item. Readers that use the
   * library never need this; other readers of the table do, and so does a process that may be
   * frozen.
   *
   * @throws DeadlineExceededException if that takes longer than the instance's timeout
   * @throws StoreRejectedException if the store refuses the items
   */
  public void flush() {
    flush(engine.timing().timeout());
  }

  /** Like {@link #flush()}, with a timeout of its own. */
  public void flush(Duration timeout) {
    engine.flush(new Deadline(engine.timing().scheduler(), timeout));
  }

  /**
   * Closes the followers, refuses new writes, lets those under way end, flushes and stops the
   * library's threads. Each wait is bounded by the instance's timeout. A second call waits for the
   * first. The storage and its client stay open.
   */
  @Override
  public void close() {
    engine.checkOutsideFunctions("close");
    if (!closing.compareAndSet(false, true)) {
      engine.timing().await("close", flushed, Long.MAX_VALUE);
      return;
    }
    try {
      followers.close();
      engine.writes().drain(engine.timing().deadline());
      flush();
    } catch (HeadwayException e) {
      // The writes stand, so this must not look like their failure.
      LOG.log(
          System.Logger.Level.WARNING,
          "Closed early; each record's next write stores what its head carries",
          e);
    } finally {
      flushed.complete(null);
      stopThreads.run();
    }
  }
}
