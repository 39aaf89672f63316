package dev.headway.engine.conversations;

import static java.util.Objects.requireNonNull;

import dev.headway.checks.Finding;
import dev.headway.conversations.Artifacts;
import dev.headway.engine.Engine;
import dev.headway.engine.paging.Pager;
import dev.headway.engine.records.NewVersion;
import dev.headway.engine.records.RecordType;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.errors.InvalidInputException;
import dev.headway.paging.Listing;
import dev.headway.port.RecordKey;
import dev.headway.port.Slice;
import dev.headway.port.Summary;
import dev.headway.records.History;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import dev.headway.state.Attributes;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Artifacts: numbered records that commit together with their conversation. */
record StoredArtifacts<D>(Owner owner, RecordKey conversation, RecordType<D> type)
    implements Artifacts<D> {
  @Override
  public Version<D> update(String name, Function<Optional<D>, D> function, WriteOptions options) {
    Change<Version<D>> artifact =
        type.createOrUpdate(requireNonNull(function, "function"), options);
    Change<Version<D>> both =
        drafts -> {
          Summary summary = owner.visible(drafts.get(0));
          Verdict<Version<D>> verdict = artifact.decide(drafts.subList(1, 2));
          Effect effect = verdict.effects().get(0);
          Effect activity =
              effect instanceof NewVersion
                  ? owner.step(conversation, summary, owner.engine().timing().now(), null)
                  : effect;
          return new Verdict<>(List.of(activity, effect), verdict.answer());
        };
    return owner
        .engine()
        .writes()
        .run(
            owner.write(
                List.of(conversation, conversation.artifact(name)),
                "artifact",
                options,
                both,
                (markers, deadline) -> artifact.replay(markers.subList(1, 2), deadline)));
  }

  @Override
  public Optional<Version<D>> get(String name) {
    RecordKey key = conversation.artifact(name);
    Deadline deadline = owner.engine().timing().deadline();
    owner.head(conversation, deadline);
    return owner.engine().head(key, deadline).live().map(type::decode);
  }

  @Override
  public History<D> history(String name) {
    return type.history(
        conversation.artifact(name), deadline -> owner.head(conversation, deadline));
  }

  @Override
  public List<Finding> mend(String name) {
    RecordKey key = conversation.artifact(name);
    owner.head(conversation, owner.engine().timing().deadline());
    return type.check(key, true);
  }

  @Override
  public Listing<Version<D>> list() {
    Engine engine = owner.engine();
    return new Pager<>(engine.timing()) {
      @Override
      protected String scope() {
        return conversation + " artifacts";
      }

      @Override
      protected Slice<Version<D>, Attributes> read(
          @Nullable Attributes position, int limit, Deadline deadline) {
        owner.head(conversation, deadline);
        String after = position == null ? null : name(position);
        return engine
            .request(
                conversation,
                deadline,
                timeout -> engine.conversations().artifacts(conversation, after, limit, timeout))
            .map(type::decode, name -> Attributes.builder(1).put("after", name).build());
      }
    };
  }

  private String name(Attributes position) {
    try {
      return conversation.artifact(position.text("after")).name();
    } catch (InvalidInputException e) {
      throw new IllegalArgumentException("it names no artifact", e);
    }
  }
}
