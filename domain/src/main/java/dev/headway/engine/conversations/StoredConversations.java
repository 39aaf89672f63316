package dev.headway.engine.conversations;

import static java.util.Objects.requireNonNull;

import dev.headway.checks.Finding;
import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.indexes.RequiredIndexes;
import dev.headway.engine.indexes.Shards;
import dev.headway.engine.maintenance.Scan;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.write.Change;
import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Names;
import dev.headway.paging.Listing;
import dev.headway.port.ConversationGroup;
import dev.headway.port.RecordKey;
import dev.headway.port.Summary;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@link Conversations} on the two ports.
 *
 * @param <M> the messages' type
 */
public final class StoredConversations<M> implements Conversations<M> {
  private static final int MAX_OWNER_BYTES = 1024;

  private final Engine engine;
  private final RequiredIndexes.OfType required;
  private final CheckedCodec<M> codec;
  private final ConversationOptions<M> options;
  private final int shards;

  /** Creates the handle. */
  public StoredConversations(
      Engine engine,
      RequiredIndexes.OfType required,
      Codec<M> codec,
      ConversationOptions<M> options) {
    this.engine = engine;
    this.required = required;
    this.codec = new CheckedCodec<>(codec, engine.store()::reserves);
    this.options = options;
    this.shards = options.adminShards();
  }

  @Override
  public Inbox<M> of(String owner) {
    return new StoredInbox<>(
        new Owner(
            engine,
            required,
            Names.check("conversations", "owner", owner, MAX_OWNER_BYTES),
            shards),
        codec,
        options);
  }

  @Override
  public Listing<Conversation> all() {
    if (shards == 0) {
      throw new InvalidInputException(
          "conversations: the list over all owners needs ConversationOptions.withAdminList", null);
    }
    required.load(engine, "conversations", engine.timing().deadline());
    var unused = Owner.shards(required, shards, "conversations");
    return new ConversationList(
        engine,
        "all conversations, in " + shards + " shards",
        IntStream.range(0, shards)
            .mapToObj(
                shard ->
                    new ConversationGroup.OfShard(
                        Shards.name(Owner.ADMIN_PARTITION, shard, shards)))
            .toList(),
        summary -> summary.status() != Summary.Status.DELETED);
  }

  @Override
  public ScanReport verifyIndexes(ScanOptions scan) {
    return scan(scan, false);
  }

  @Override
  public ScanReport repairIndexes(ScanOptions scan) {
    return scan(scan, true);
  }

  private ScanReport scan(ScanOptions scan, boolean repair) {
    if (repair && shards > 0) {
      required.change(engine, list -> list.with(Owner.ADMIN_PARTITION, Value.Num.of(shards)));
    }
    return new Scan(
            engine,
            RecordKey.Kind.CONVERSATION,
            RecordKey.CONVERSATION_TYPE,
            repair ? "repair" : "verify",
            scan)
        .run(
            (key, head, rate) -> {
              if (!head.exists()) {
                return List.of(
                    new Finding(
                        key.id(),
                        Finding.Problem.ORPHANED,
                        "its messages have no head; restore that from a backup, or erase it",
                        false));
              }
              Summary summary = new Summary(head.state());
              return summary.isVisibleTo(summary.owner()) && !summary.owner().isEmpty()
                  ? Stream.concat(
                          checkActivity(key, summary, repair).stream(),
                          checkShard(key, summary, repair).stream())
                      .toList()
                  : List.of();
            });
  }

  private Optional<Finding> checkActivity(RecordKey key, Summary summary, boolean repair) {
    Instant now = engine.timing().now();
    Instant activity = summary.lastActivity().orElse(Instant.EPOCH);
    boolean future = TimeLimits.isTooFarAhead(activity, now, options.maxSkew());
    if (!future && summary.state().get(Summary.OUT_OF_STEP) == null) {
      return Optional.empty();
    }
    boolean mended =
        repair
            && engine.request(
                key,
                engine.timing().deadline(),
                timeout ->
                    engine
                        .conversations()
                        .resetActivity(key, summary, future ? now : activity, timeout));
    return Optional.of(
        future
            ? new Finding(
                key.id(),
                Finding.Problem.FUTURE_ACTIVITY,
                "its last activity is " + activity,
                mended)
            : new Finding(
                key.id(),
                Finding.Problem.STALE_INDEX_KEYS,
                "its index key does not match its last activity",
                mended));
  }

  private Optional<Finding> checkShard(RecordKey key, Summary summary, boolean repair) {
    if (Owner.placed(key, summary, shards).equals(summary)) {
      return Optional.empty();
    }
    if (repair) {
      engine.run(
          key,
          Change.of(
              draft -> {
                Summary current = new Summary(requireNonNull(draft.current()).state());
                return new ConversationStep(Owner.placed(key, current, shards), null, null, false);
              }),
          engine.timing().deadline());
    }
    return Optional.of(
        new Finding(
            key.id(),
            Finding.Problem.STALE_INDEX_KEYS,
            "it is not in its shard of the list over all owners",
            repair));
  }
}
