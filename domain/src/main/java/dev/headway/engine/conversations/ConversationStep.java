package dev.headway.engine.conversations;

import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.DraftCommit;
import dev.headway.engine.write.Effect;
import dev.headway.port.Marker;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Changes a conversation. All the steps of one commit share its number, and its owner is found on
 * the first message that it posts, or else on a receipt (rule 16).
 *
 * @param summary its state from then on
 * @param activity when it was active, if this counts as activity (rule 17)
 * @param message what is posted or edited, if anything
 * @param erases whether nothing but the summary is to stay of the head and the receipts
 */
record ConversationStep(
    Summary summary, @Nullable Instant activity, @Nullable StoredMessage message, boolean erases)
    implements Effect {
  /** Returns the number that a conversation's steps have in this commit. */
  static long commitNumber(Draft draft) {
    return draft.base().latest() + 1;
  }

  @Override
  public void applyTo(DraftCommit draft) {
    long number = commitNumber(draft);
    ConversationCommit commit = ConversationCommit.of(draft);
    commit.add(this);
    draft.attach(commit);
    draft.decideBy(number, new Summary(draft.base().state()).messages() + 1);
    draft.raiseFloor(erases ? number + 1 : 1, false);
    Summary next = activity == null ? summary : summary.advancedTo(activity);
    StoredVersion newest =
        new StoredVersion(
            draft.key(),
            number,
            next.lastActivity().orElse(Instant.EPOCH),
            draft.commitId(),
            next.state(),
            draft.floor() > 1 ? StoredVersion.Life.ERASED : StoredVersion.Life.LIVE,
            Attributes.EMPTY,
            0);
    draft.show(newest, List.of());
    draft.newVersions().clear();
    if (!commit.posts()) {
      draft.newVersions().add(newest.withState(Attributes.EMPTY));
    }
  }

  @Override
  public Marker.Answer answer() {
    return Marker.Answer.APPLIED;
  }

  @Override
  public long number(Draft draft) {
    return message == null ? 0 : message.number();
  }

  @Override
  public long itemBytes() {
    return message == null
        ? 0
        : Sizes.item(Objects.requireNonNullElse(message.content(), Attributes.EMPTY));
  }

  @Override
  public boolean needsTransaction() {
    return message != null;
  }
}
