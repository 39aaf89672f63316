package dev.headway.engine.conversations;

import dev.headway.conversations.Artifacts;
import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.Messages;
import dev.headway.conversations.Posted;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.indexes.Indexing;
import dev.headway.engine.indexes.RequiredIndexes;
import dev.headway.engine.paging.Span;
import dev.headway.engine.records.RecordType;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.paging.Listing;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.records.Fate;
import dev.headway.records.RecordOptions;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** {@link Inbox} on the two ports. */
final class StoredInbox<M> implements Inbox<M> {
  private final Owner owner;
  private final Engine engine;
  private final ConversationIndex index;
  private final MessageWrites<M> messages;
  private final InboxTickets tickets;
  private final Erasure erasure;
  private final Duration maxSkew;

  StoredInbox(Owner owner, CheckedCodec<M> codec, ConversationOptions<M> options) {
    this.owner = owner;
    this.engine = owner.engine();
    this.index = engine.conversations();
    this.messages = new MessageWrites<>(owner, codec, new Previews<>(options));
    this.tickets = new InboxTickets(owner);
    this.erasure = new Erasure(owner);
    this.maxSkew = options.maxSkew();
  }

  @Override
  public Conversation start(String id, String title, AttributeChange... changes) {
    RecordKey key = RecordKey.conversation(id);
    Summary blank =
        new Summary(
            Attributes.builder(2)
                .put(Summary.OWNER, owner.name())
                .put(Summary.TITLE, Summaries.title(key, title))
                .build());
    List<AttributeChange> initial = List.of(changes);
    Deadline deadline = deadline();
    // They outlive a head that other code deletes, and must not pass to another owner.
    boolean hasArtifacts = erasure.hasArtifacts(key, deadline);
    Change<Conversation> start =
        new Change<>() {
          @Override
          public Verdict<Conversation> decide(List<Draft> drafts) {
            if (drafts.get(0).current() != null || hasArtifacts) {
              throw new AlreadyExistsException(
                  key + ": the id is taken, and ids are never reused; choose another", null);
            }
            Instant now = engine.timing().now();
            Summary summary = Summaries.changed(key, blank, initial).withActivity(now);
            return Verdict.of(
                owner.step(key, summary, now, null), () -> Summaries.view(key, summary));
          }

          @Override
          public boolean creates() {
            return true;
          }
        };
    try {
      return engine.run(key, start, deadline);
    } catch (OutcomeUnknownException e) {
      throw new OutcomeUnknownException(e.getMessage(), tickets.ofStart(e.ticket()), e.getCause());
    }
  }

  @Override
  public Optional<Conversation> get(String id) {
    RecordKey key = RecordKey.conversation(id);
    return Optional.of(new Summary(engine.head(key, deadline()).state()))
        .filter(summary -> summary.isVisibleTo(owner.name()))
        .map(summary -> Summaries.view(key, summary));
  }

  @Override
  public void rename(String id, String title) {
    Value checked = Summaries.title(RecordKey.conversation(id), title);
    update(id, summary -> summary.with(Summary.TITLE, checked));
  }

  @Override
  public void archive(String id) {
    update(id, summary -> Summaries.withStatus(summary, Summary.Status.ARCHIVED));
  }

  @Override
  public void unarchive(String id) {
    update(id, summary -> Summaries.withStatus(summary, Summary.Status.ACTIVE));
  }

  @Override
  public void change(String id, AttributeChange... changes) {
    List<AttributeChange> copy = List.of(changes);
    update(id, summary -> Summaries.changed(RecordKey.conversation(id), summary, copy));
  }

  @Override
  public void delete(String id) {
    update(id, summary -> Summaries.withStatus(summary, Summary.Status.DELETED));
  }

  @Override
  public void erase(String id) {
    erasure.conversation(RecordKey.conversation(id));
  }

  @Override
  public void touch(String id) {
    touch(id, engine.time(RecordKey.conversation(id), deadline()));
  }

  @Override
  public void touch(String id, Instant time) {
    RecordKey key = RecordKey.conversation(id);
    engine.checkRead(key);
    TimeLimits.checkSkew(key, time, engine.time(key, deadline()), maxSkew);
    Instant at =
        (time.isBefore(Timestamps.MIN) ? Timestamps.MIN : time).truncatedTo(ChronoUnit.MILLIS);
    if (!Timing.repeatable(
        key,
        "",
        () ->
            engine.request(
                key, deadline(), timeout -> index.touch(key, owner.name(), at, timeout)))) {
      throw owner.notFound(key);
    }
  }

  @Override
  public Posted<M> post(String id, M message, WriteOptions options, AttributeChange... changes) {
    return engine
        .writes()
        .run(messages.post(RecordKey.conversation(id), message, options, List.of(changes)));
  }

  @Override
  public CompletableFuture<Posted<M>> postAsync(
      String id, M message, WriteOptions options, AttributeChange... changes) {
    return engine
        .writes()
        .start(() -> messages.post(RecordKey.conversation(id), message, options, List.of(changes)));
  }

  @Override
  public Posted<M> edit(String id, long number, UnaryOperator<M> function, WriteOptions options) {
    return messages.edit(RecordKey.conversation(id), number, function, options);
  }

  @Override
  public void eraseMessage(String id, long number) {
    RecordKey key = RecordKey.conversation(id);
    Deadline deadline = deadline();
    messages.erase(key, number);
    erasure.awaitPreview(key, number, deadline);
  }

  @Override
  public Optional<Posted<M>> message(String id, long number) {
    return new MessageSequence(owner, RecordKey.conversation(id))
        .one(number, deadline())
        .map(messages::decode);
  }

  @Override
  public Messages<M> messages(String id) {
    return new StoredMessages<>(owner, RecordKey.conversation(id), messages::decode, Span.ALL);
  }

  @Override
  public <D> Artifacts<D> artifacts(String id, Codec<D> codec) {
    IndexedType unindexed =
        new IndexedType(
            engine,
            RecordKey.Kind.ARTIFACT,
            RecordKey.CONVERSATION_TYPE,
            new Indexing(engine.store()::reserves),
            RequiredIndexes.none(),
            StoredVersion::time);
    RecordType<D> type = new RecordType<>(unindexed, codec, RecordOptions.defaults());
    return new StoredArtifacts<>(owner, RecordKey.conversation(id), type);
  }

  @Override
  public Listing<Conversation> recent() {
    return list(Summary.Status.ACTIVE, "the inbox of ");
  }

  @Override
  public Listing<Conversation> archived() {
    return list(Summary.Status.ARCHIVED, "the archive of ");
  }

  @Override
  public Fate<Long> settle(String ticket) {
    return tickets.settle(ticket);
  }

  private Listing<Conversation> list(Summary.Status status, String name) {
    ConversationGroup group = new ConversationGroup.OfOwner(owner.name(), status);
    return new ConversationList(engine, name + owner.name(), List.of(group), group::contains);
  }

  private void update(String id, UnaryOperator<Summary> function) {
    RecordKey key = RecordKey.conversation(id);
    engine.run(
        key,
        Change.of(
            draft -> {
              Summary before = owner.visible(draft);
              Summary after = function.apply(before);
              return after.equals(before) ? new Effect.Keep() : owner.step(key, after, null, null);
            }),
        deadline());
  }

  private Deadline deadline() {
    return engine.timing().deadline();
  }
}
