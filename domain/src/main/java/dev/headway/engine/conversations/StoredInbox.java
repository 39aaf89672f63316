package dev.headway.engine.conversations;

import static java.util.Objects.requireNonNull;

import dev.headway.checks.Finding;
import dev.headway.codec.Codecs;
import dev.headway.conversations.Artifacts;
import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.Conversation;
import dev.headway.conversations.ConversationOptions;
import dev.headway.conversations.Inbox;
import dev.headway.conversations.MessageStream;
import dev.headway.conversations.Messages;
import dev.headway.conversations.NewMessages;
import dev.headway.conversations.Posted;
import dev.headway.conversations.Snapshot;
import dev.headway.engine.Engine;
import dev.headway.engine.codec.CheckedCodec;
import dev.headway.engine.content.Uploads;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.TimeLimits;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Functions;
import dev.headway.engine.write.Verdict;
import dev.headway.engine.write.Write;
import dev.headway.errors.AlreadyExistsException;
import dev.headway.errors.InvalidInputException;
import dev.headway.errors.OutcomeUnknownException;
import dev.headway.internal.scalars.Timestamps;
import dev.headway.paging.Listing;
import dev.headway.port.ConversationGroup;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Summary;
import dev.headway.records.Fate;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import dev.headway.state.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@link Inbox} on the two ports. */
final class StoredInbox<M> implements Inbox<M> {
  /** For so long, a snapshot's messages rest on the head that it has read. */
  private static final Duration SNAPSHOT_LIFE = Duration.ofSeconds(1);

  private final Owner owner;
  private final Engine engine;
  private final ConversationIndex index;
  private final MessageContent<M> content;
  private final InboxTickets tickets;

  private final Duration maxSkew;

  StoredInbox(Owner owner, CheckedCodec<M> codec, ConversationOptions<M> options) {
    this.owner = owner;
    this.engine = owner.engine();
    this.index = engine.conversations();
    this.content = new MessageContent<>(owner, codec, new Previews<>(options));
    this.tickets = new InboxTickets(owner);

    this.maxSkew = options.maxSkew();
  }

  @Override
  public Conversation start(String id, String title, AttributeChange... changes) {
    return start(RecordKey.conversation(id), title, engine.timing()::now, changes);
  }

  @Override
  public Conversation startAt(
      String id, String title, Instant lastActivity, AttributeChange... changes) {
    requireNonNull(lastActivity, "lastActivity");
    RecordKey key = RecordKey.conversation(id);
    return start(key, title, () -> owner.checkImported(key, lastActivity, maxSkew), changes);
  }

  @Override
  public boolean isTaken(String id) {
    RecordKey key = RecordKey.conversation(id);
    return engine.head(key, deadline()).newest() != null;
  }

  private Conversation start(
      RecordKey key, String title, Supplier<Instant> time, AttributeChange... changes) {
    Summary blank =
        new Summary(
            Attributes.builder(2)
                .put(Summary.OWNER, owner.name())
                .put(Summary.TITLE, Summaries.title(key, title))
                .build());
    List<AttributeChange> initial = List.of(changes);
    Deadline deadline = deadline();
    // They outlive a head that other code deletes, and must not pass to another owner.
    boolean hasArtifacts = new ArtifactItems(engine, key).all().findAny().isPresent();
    Change<Conversation> start =
        new Change<>() {
          @Override
          public Verdict<Conversation> decide(List<Draft> drafts) {
            if (drafts.get(0).current() != null || hasArtifacts) {
              throw new AlreadyExistsException(
                  key + ": the id is taken, and ids are never reused; choose another", null);
            }
            Instant now = time.get();
            Summary summary =
                ArtifactNames.none(Summaries.changed(key, blank, initial)).withActivity(now);
            return Verdict.of(
                owner.step(key, summary).activeAt(now),
                () -> Summaries.view(key, summary, engine.timing()));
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
    return snapshot(id).map(Snapshot::conversation);
  }

  @Override
  public Optional<Snapshot<M>> snapshot(String id) {
    RecordKey key = RecordKey.conversation(id);
    Head head = engine.head(key, deadline());
    Deadline life = new Deadline(engine.timing().scheduler(), SNAPSHOT_LIFE);
    return Optional.of(new Summary(head.state()))
        .filter(owner::sees)
        .map(
            summary ->
                new Snapshot<>(
                    Summaries.view(key, summary, engine.timing()),
                    new StoredMessages<>(
                        content,
                        key,
                        deadline -> life.remaining() > 0 ? head : owner.head(key, deadline),
                        Span.ALL.within(1, summary.messages())),
                    engine.timing().hasExpired(summary.number(Summary.FIRST_EXPIRY))
                        ? OptionalLong.empty()
                        : OptionalLong.of(ChangeLog.of(summary, head.latest()).lastChange())));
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
    new Erasure(engine).erase(owner, RecordKey.conversation(id));
  }

  @Override
  public long eraseAll() {
    return new OwnerErasure(owner).run();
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
                key,
                deadline(),
                timeout -> index.touch(key, owner.name(), at, owner.cutoff(), timeout)))) {
      throw owner.notFound(key);
    }
  }

  @Override
  public Posted<M> post(String id, M message, WriteOptions options, AttributeChange... changes) {
    return postAll(id, one(id, message), options, changes).get(0);
  }

  @Override
  public CompletableFuture<Posted<M>> postAsync(
      String id, M message, WriteOptions options, AttributeChange... changes) {
    Uploads uploads = new Uploads(engine);
    return uploads.start(
        () -> {
          MessagePost<M> post =
              new MessagePost<>(
                  content,
                  RecordKey.conversation(id),
                  one(id, message),
                  List.of(changes),
                  uploads,
                  false);
          Write<List<PostedItem<M>>> write = post.write(options);
          post.upload(write.deadline());
          return write.map(added -> added.get(0).posted());
        });
  }

  @Override
  public List<Posted<M>> postAll(
      String id, NewMessages<M> messages, WriteOptions options, AttributeChange... changes) {
    return post(RecordKey.conversation(id), messages, options, List.of(changes), false).stream()
        .map(PostedItem::posted)
        .toList();
  }

  @Override
  public MessageStream<M> stream(String id, Function<String, M> message, WriteOptions options) {
    RecordKey key = RecordKey.conversation(id);
    NewMessages<M> empty = one(id, Functions.apply(key, requireNonNull(message, "message"), ""));
    return CheckpointedStream.of(
        content, key, message, options, post(key, empty, options, List.of(), true).get(0));
  }

  @Override
  public Posted<M> edit(String id, long number, UnaryOperator<M> function, WriteOptions options) {
    return new MessageEdit<>(content, RecordKey.conversation(id), number).edit(function, options);
  }

  @Override
  public void eraseMessage(String id, long number) {
    RecordKey key = RecordKey.conversation(id);
    Deadline deadline = deadline();
    new MessageEdit<>(content, key, number).erase();
    Timing.finish(key, "", () -> new ListCopies(owner).awaitPreview(key, number, deadline));
  }

  @Override
  public void dropAfter(String id, long number, WriteOptions options, AttributeChange... changes) {
    new MessageDrop<>(content, RecordKey.conversation(id), number).run(options, List.of(changes));
  }

  @Override
  public Optional<Posted<M>> message(String id, long number) {
    Deadline deadline = deadline();
    return owner
        .messages(RecordKey.conversation(id))
        .one(number, deadline)
        .flatMap(stored -> content.load(stored, deadline));
  }

  @Override
  public Messages<M> messages(String id) {
    RecordKey key = RecordKey.conversation(id);
    return new StoredMessages<>(content, key, deadline -> owner.head(key, deadline), Span.ALL);
  }

  @Override
  public <D> Artifacts<D> artifacts(String id, Class<D> documentType) {
    return StoredArtifacts.of(
        owner, RecordKey.conversation(id), DocumentType.of(documentType), Codecs.of(documentType));
  }

  @Override
  public <D> Artifacts<D> artifacts(String id, String typeName, Codec<D> codec) {
    RecordKey key = RecordKey.conversation(id);
    return StoredArtifacts.of(owner, key, DocumentType.named(key, typeName), codec);
  }

  @Override
  public <D> Artifacts<D> artifacts(String id, Codec<D> codec) {
    return StoredArtifacts.of(owner, RecordKey.conversation(id), DocumentType.UNNAMED, codec);
  }

  @Override
  public List<Finding> mend(String id) {
    RecordKey key = RecordKey.conversation(id);
    Head head = engine.head(key, deadline());
    if (!owner.owns(new Summary(head.state()))) {
      throw owner.notFound(key);
    }
    return new ConversationAudit(engine, key, head, true, ReadRate.unlimited(engine.timing(), key))
        .run(owner.cutoff());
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

  private List<PostedItem<M>> post(
      RecordKey key,
      NewMessages<M> messages,
      WriteOptions options,
      List<AttributeChange> changes,
      boolean streamed) {
    Uploads uploads = new Uploads(engine);
    return uploads.run(
        new MessagePost<>(content, key, messages, changes, uploads, streamed).write(options));
  }

  private NewMessages<M> one(String id, @Nullable M message) {
    if (message == null) {
      throw new InvalidInputException(RecordKey.conversation(id) + ": the message is null", null);
    }
    return NewMessages.of(List.of(message));
  }

  private Listing<Conversation> list(Summary.Status status, String name) {
    ConversationGroup group = new ConversationGroup.OfOwner(owner.name(), status);
    return new ConversationList(
        engine, name + owner.name(), List.of(group), group::contains, owner.maxAge());
  }

  private void update(String id, UnaryOperator<Summary> function) {
    RecordKey key = RecordKey.conversation(id);
    engine.run(
        key,
        Change.of(
            draft -> {
              Summary before = owner.visible(draft);
              Summary after = function.apply(before);
              return after.equals(before) ? new Effect.Keep() : owner.step(key, after);
            }),
        deadline());
  }

  private Deadline deadline() {
    return engine.timing().deadline();
  }
}
