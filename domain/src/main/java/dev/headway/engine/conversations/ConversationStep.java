package dev.headway.engine.conversations;

import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.DraftCommit;
import dev.headway.engine.write.Effect;
import dev.headway.port.Marker;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes a conversation. All the steps of one commit share its number, and its owner is found on
 * the first message that it posts, or else on a receipt (rule 16).
 *
 * @param summary its state from then on
 * @param now when it is decided
 * @param activity when it was active, if this counts as activity (rule 17)
 * @param messages what is posted or edited
 */
record ConversationStep(
    Kind kind,
    Summary summary,
    Instant now,
    @Nullable Instant activity,
    List<StoredMessage> messages)
    implements Effect {
  /** For so long, a ticket can be settled whose commit posted no message. */
  static final Duration RECEIPTS_KEPT = Duration.ofDays(7);

  /** What else it does. */
  enum Kind {
    PLAIN,
    /** The messages above the summary's last are dropped. */
    DROP,
    /** Nothing but the summary is to stay of the head and the receipts. */
    ERASE,
    /** The same, on condition that there has been no activity since the head was read. */
    ERASE_IF_IDLE
  }

  /** Returns the step that stores a summary, less a preview that has expired. */
  static ConversationStep of(Summary summary, Timing timing) {
    return new ConversationStep(
        Kind.PLAIN, Previews.unexpired(summary, timing), timing.now(), null, List.of());
  }

  /** Returns the number that a conversation's steps have in this commit. */
  static long commitNumber(Draft draft) {
    return draft.base().latest() + 1;
  }

  ConversationStep as(Kind other) {
    return new ConversationStep(other, summary, now, activity, messages);
  }

  ConversationStep activeAt(Instant time) {
    return new ConversationStep(kind, summary, now, time, messages);
  }

  ConversationStep writing(List<StoredMessage> written) {
    return new ConversationStep(kind, summary, now, activity, written);
  }

  boolean erases() {
    return kind == Kind.ERASE || kind == Kind.ERASE_IF_IDLE;
  }

  /** Returns whether an earlier message no longer needs its item written. */
  boolean supersedes(StoredMessage earlier) {
    return erases() || (kind == Kind.DROP && earlier.number() > summary.messages());
  }

  @Override
  public void applyTo(DraftCommit draft) {
    long number = commitNumber(draft);
    long firstPosted = new Summary(draft.base().state()).highestNumber() + 1;
    ConversationCommit commit = ConversationCommit.of(draft);
    commit.add(this);
    draft.attach(commit);
    draft.decideBy(number, firstPosted);
    draft.raiseFloor(erases() ? number + 1 : 1, false);
    draft.removeEntries(
        entry ->
            entry instanceof StoredMessage carried
                && (supersedes(carried)
                    || commit.message(carried.number()).isPresent()
                    || (carried.expiresAt() != 0 && carried.expiresAt() <= now.getEpochSecond())));
    Summary logged = erases() ? summary : logged(draft);
    Summary next = activity == null ? logged : logged.advancedTo(activity);
    Instant time = next.lastActivity().orElse(Instant.EPOCH);
    StoredVersion.Life life =
        draft.floor() > 1 ? StoredVersion.Life.ERASED : StoredVersion.Life.LIVE;
    draft.show(
        new StoredVersion(
            draft.key(), number, time, draft.commitId(), next.state(), life, Attributes.EMPTY, 0),
        List.of());
    draft.newVersions().clear();
    if (commit.message(firstPosted).isEmpty()) {
      draft
          .newVersions()
          .add(
              new StoredVersion(
                  draft.key(),
                  number,
                  time,
                  draft.commitId(),
                  Attributes.EMPTY,
                  life,
                  Attributes.EMPTY,
                  now.plus(RECEIPTS_KEPT).getEpochSecond()));
    }
  }

  @Override
  public Marker.Answer answer() {
    return Marker.Answer.APPLIED;
  }

  @Override
  public long number(Draft draft) {
    return messages.isEmpty() ? 0 : messages.get(0).number();
  }

  @Override
  public List<StoredMessage> otherEntries() {
    return messages;
  }

  @Override
  public long itemBytes() {
    return messages.stream().mapToLong(Sizes::item).sum();
  }

  @Override
  public boolean needsTransaction() {
    return !messages.isEmpty() && (messages.get(0).revision() > 1 || !isCheaperOnHead());
  }

  /**
   * A transaction doubles the price of every item. Carried messages are billed with this write of
   * the head, and with the next.
   */
  private boolean isCheaperOnHead() {
    long head = Sizes.head(messages.get(0).key(), summary.state(), null);
    long carried = messages.stream().mapToLong(Sizes::carried).sum();
    long items =
        messages.stream().mapToLong(message -> Sizes.writeUnits(Sizes.item(message))).sum();
    return carried <= Sizes.MAX_CARRIED_BYTES
        && 2 * Sizes.writeUnits(head + carried) - Sizes.writeUnits(head) + items
            <= 2 * (Sizes.writeUnits(head) + items);
  }

  private Summary logged(Draft draft) {
    long commit = commitNumber(draft);
    List<ChangeLog.Changed> changes =
        kind == Kind.DROP
            ? List.of(new ChangeLog.Changed(commit, summary.messages(), 0))
            : messages.stream()
                .filter(message -> message.revision() > 1)
                .map(
                    message ->
                        new ChangeLog.Changed(
                            commit,
                            message.number(),
                            message.revision(),
                            message.content() == null))
                .toList();
    Summary known =
        ChangeLog.isKept(summary, draft.latest()) ? summary : summary.with(Summary.ARTIFACTS, null);
    return known.with(
        Summary.CHANGES, ChangeLog.of(summary, draft.latest()).with(commit, changes).toValue());
  }
}
