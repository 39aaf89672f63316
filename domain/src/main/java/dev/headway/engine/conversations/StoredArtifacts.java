package dev.headway.engine.conversations;

import static java.util.Objects.requireNonNull;

import dev.headway.checks.Finding;
import dev.headway.conversations.Artifacts;
import dev.headway.engine.Engine;
import dev.headway.engine.content.Manifest;
import dev.headway.engine.content.Uploads;
import dev.headway.engine.paging.Loader;
import dev.headway.engine.paging.PageLimit;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.records.NewVersion;
import dev.headway.engine.records.RecordType;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.DraftCommit;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.errors.InvalidInputException;
import dev.headway.paging.Listing;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.records.History;
import dev.headway.records.RecordOptions;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import dev.headway.state.Codec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Artifacts: numbered records that commit together with their conversation. */
record StoredArtifacts<D>(
    Owner owner, ArtifactItems items, ArtifactContent content, RecordType<D> type)
    implements Artifacts<D> {
  static <D> Artifacts<D> of(
      Owner owner, RecordKey conversation, DocumentType documents, Codec<D> codec) {
    Engine engine = owner.engine();
    ArtifactItems items = new ArtifactItems(engine, conversation);
    ArtifactContent content = new ArtifactContent(engine, documents);
    RecordOptions<D> options = new RecordOptions<>(List.of(), owner.maxAge(), Long.MAX_VALUE);
    return new StoredArtifacts<>(
        owner,
        items,
        content,
        new RecordType<>(
            items.type(), Manifest.checked(codec, engine.store()::reserves), options, content));
  }

  @Override
  public Version<D> update(String name, Function<Optional<D>, D> function, WriteOptions options) {
    Change<Version<D>> artifact =
        type.createOrUpdate(requireNonNull(function, "function"), options);
    Uploads uploads = new Uploads(owner.engine());
    return uploads.run(
        owner.write(
            List.of(conversation(), conversation().artifact(name)),
            "artifact",
            options,
            uploads,
            drafts -> decide(owner.visible(drafts.get(0)), drafts.get(1), artifact, uploads),
            (markers, deadline) -> artifact.replay(markers.subList(1, 2), deadline)));
  }

  /**
   * The record's own change sees whole states, and its version is then stored with its type and, if
   * it is large, as a manifest.
   */
  private Verdict<Version<D>> decide(
      Summary summary, Draft draft, Change<Version<D>> artifact, Uploads uploads) {
    RecordKey key = draft.key();
    StoredVersion current = draft.current();
    StoredVersion live =
        current == null || owner.engine().timing().hasExpired(current.expiresAt())
            ? null
            : draft.live();
    DraftCommit whole = new DraftCommit(key, draft.base(), draft.commitId());
    if (current != null) {
      whole.show(
          live != null
              ? content
                  .type()
                  .checkedFit(
                      type.codec,
                      live,
                      content.type().checked(live).withState(uploads.open(key, live.state())))
              : new StoredVersion(
                  key,
                  current.number(),
                  current.time(),
                  current.commitId(),
                  Attributes.EMPTY,
                  StoredVersion.Life.ERASED,
                  Attributes.EMPTY,
                  current.expiresAt()),
          List.of());
    }
    Verdict<Version<D>> verdict = artifact.decide(List.of(whole));
    Effect effect = verdict.effects().get(0);
    if (!(effect instanceof NewVersion next)) {
      return new Verdict<>(List.of(effect, effect), verdict.answer());
    }
    StoredVersion version = next.version();
    Uploads.Placed placed =
        uploads.place(
            new Uploads.Slot(key, 0, live == null ? Attributes.EMPTY : live.state()),
            version.state(),
            version.expiresAt(),
            summary);
    Version<D> result =
        placed.content().equals(version.state())
            ? verdict.answer().get()
            : type.decode(version.withState(placed.content()));
    return new Verdict<>(
        List.of(
            owner
                .step(
                    conversation(), uploads.notedIn(ArtifactNames.with(summary, key.name(), true)))
                .activeAt(owner.engine().timing().now()),
            new NewVersion(
                content.type().marked(version.withState(placed.stored()), live),
                List.of(),
                next.floor(),
                null)),
        () -> result);
  }

  @Override
  public void delete(String name) {
    items.erase(name, owner::visible);
  }

  @Override
  public Optional<Version<D>> get(String name) {
    RecordKey key = conversation().artifact(name);
    Deadline deadline = owner.engine().timing().deadline();
    owner.head(conversation(), deadline);
    return owner
        .engine()
        .head(key, deadline)
        .live()
        .flatMap(
            live ->
                content
                    .load(live, deadline)
                    .map(whole -> content.type().checkedFit(type.codec, live, whole)))
        .map(type::decode);
  }

  @Override
  public History<D> history(String name) {
    return type.history(
        conversation().artifact(name), deadline -> owner.head(conversation(), deadline));
  }

  @Override
  public List<Finding> mend(String name) {
    RecordKey key = conversation().artifact(name);
    owner.head(conversation(), owner.engine().timing().deadline());
    return type.check(key, true);
  }

  @Override
  public Listing<Version<D>> list() {
    Loader<StoredVersion, Version<D>> ofThisType =
        new Loader<>() {
          @Override
          public long largeBytes(StoredVersion version) {
            return content.type().excludes(version) ? 0 : content.largeBytes(version);
          }

          @Override
          public Optional<Version<D>> load(StoredVersion version, Deadline deadline) {
            return Optional.of(version)
                .filter(
                    any ->
                        version.life() == StoredVersion.Life.LIVE
                            && !content.type().excludes(version))
                .flatMap(any -> content.load(version, deadline))
                .filter(
                    whole ->
                        content.type().isComparable(version)
                            || content.type().fits(type.codec, whole))
                .map(type::decode);
          }
        };
    return new Pager<>(owner.engine().timing()) {
      @Override
      protected String scope() {
        return conversation() + " artifacts";
      }

      @Override
      protected Slice<Version<D>, Attributes> read(
          @Nullable Attributes position, PageLimit limit, Deadline deadline) {
        String after = position == null ? null : name(position);
        Slice<StoredVersion, String> slice =
            items.after(owner.head(conversation(), deadline), after, limit.items(), deadline);
        return ofThisType
            .load(
                slice,
                limit,
                index ->
                    index == 0 ? requireNonNull(after) : slice.items().get(index - 1).key().name(),
                deadline)
            .map(version -> version, name -> Attributes.builder(1).put("after", name).build());
      }
    };
  }

  private RecordKey conversation() {
    return items.conversation();
  }

  private String name(Attributes position) {
    try {
      return conversation().artifact(position.text("after")).name();
    } catch (InvalidInputException e) {
      throw new IllegalArgumentException("it names no artifact", e);
    }
  }
}
