package dev.headway.engine.conversations;

import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationChange;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.feed.StoredSubscription;
import dev.headway.engine.indexes.RequiredIndexes;
import dev.headway.engine.indexes.Shards;
import dev.headway.engine.maintenance.Scan;
import dev.headway.errors.InvalidInputException;
import dev.headway.feed.ChangeHandler;
import dev.headway.feed.Subscription;
import dev.headway.internal.scalars.Names;
import dev.headway.paging.Listing;
import dev.headway.port.ConversationGroup;
import dev.headway.port.RecordKey;
import dev.headway.port.Summary;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.util.stream.IntStream;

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
    this.codec = Manifest.checked(codec, engine.store()::reserves);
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
            shards,
            options.maxAge()),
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
        summary -> summary.status() != Summary.Status.DELETED,
        options.maxAge());
  }

  @Override
  public Subscription onChange(ChangeHandler<? super ConversationChange<M>> handler) {
    return StoredSubscription.of(new ConversationChanges<>(engine, codec), handler);
  }

  @Override
  public ScanReport verifyIndexes(ScanOptions scan) {
    return checkKeys(scan, false);
  }

  @Override
  public ScanReport repairIndexes(ScanOptions scan) {
    return checkKeys(scan, true);
  }

  @Override
  public ScanReport audit(ScanOptions scan) {
    return check(scan, false);
  }

  @Override
  public ScanReport mend(ScanOptions scan) {
    return check(scan, true);
  }

  private ScanReport check(ScanOptions scan, boolean mend) {
    return scan(mend ? "mend" : "audit", scan)
        .run(
            (key, head, rate) ->
                new ConversationAudit(engine, key, head, mend, rate)
                    .run(Owner.cutoff(options.maxAge(), engine.timing())));
  }

  private ScanReport checkKeys(ScanOptions scan, boolean repair) {
    if (repair && shards > 0) {
      required.change(engine, list -> list.with(Owner.ADMIN_PARTITION, Value.Num.of(shards)));
    }
    return scan(repair ? "repair" : "verify", scan)
        .run(new ConversationKeysCheck(engine, options.maxSkew(), shards, repair));
  }

  private Scan scan(String purpose, ScanOptions scan) {
    return new Scan(
        engine, RecordKey.Kind.CONVERSATION, RecordKey.CONVERSATION_TYPE, purpose, scan);
  }
}
