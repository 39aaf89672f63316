package dev.headway.engine.conversations;

import dev.headway.engine.write.Attachment;
import dev.headway.engine.write.Draft;
import dev.headway.port.Commit;
import dev.headway.port.MessageWrite;
import dev.headway.port.StoredMessage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The messages and the activity of one commit. */
final class ConversationCommit implements Attachment {
  private final Map<Long, MessageWrite> messages = new LinkedHashMap<>();
  private @Nullable Instant activity;
  private boolean whileIdle;

  /** Returns what earlier writes have put in the commit. */
  static ConversationCommit of(Draft draft) {
    return draft.attachment() instanceof ConversationCommit earlier
        ? earlier
        : new ConversationCommit();
  }

  void add(ConversationStep step) {
    Instant at = step.activity();
    if (step.erases() || (at != null && (activity == null || at.isAfter(activity)))) {
      activity = at;
    }
    whileIdle |= step.kind() == ConversationStep.Kind.ERASE_IF_IDLE;
    messages.values().removeIf(write -> step.supersedes(write.message()));
    for (StoredMessage message : step.messages()) {
      messages.merge(
          message.number(),
          new MessageWrite(message, message.revision() - 1),
          (earlier, later) -> new MessageWrite(message, earlier.replaces()));
    }
  }

  /** Returns that message, if the commit posts or edits it. */
  Optional<StoredMessage> message(long number) {
    return Optional.ofNullable(messages.get(number)).map(MessageWrite::message);
  }

  @Override
  public List<StoredMessage> entries() {
    return messages.values().stream().map(MessageWrite::message).toList();
  }

  @Override
  public Commit addTo(Commit commit, boolean carries) {
    return new Commit(
        commit.key(),
        commit.base(),
        commit.next(),
        commit.entries(),
        carries ? List.of() : List.copyOf(messages.values()),
        activity,
        whileIdle);
  }
}
