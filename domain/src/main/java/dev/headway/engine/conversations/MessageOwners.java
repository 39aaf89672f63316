package dev.headway.engine.conversations;

import dev.headway.engine.outcome.DecidingVersion;
import dev.headway.engine.paging.Pager;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.StoredMessage;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the owner of a conversation's commit that left no receipt, on the first message that it can
 * have posted.
 *
 * @param conversations where the messages are
 */
public record MessageOwners(ConversationIndex conversations) implements DecidingVersion.Owners {
  @Override
  public Optional<String> ownerOf(DecidingVersion version, Head head, Duration timeout) {
    return head.carriedMessages().stream()
        .filter(posted -> posted.commitNumber() == version.number())
        .map(StoredMessage::commitId)
        .findFirst()
        .or(() -> ownerOfItem(version, timeout));
  }

  private Optional<String> ownerOfItem(DecidingVersion version, Duration timeout) {
    // A slice can be empty with more to come, and a commit must not count as lost for that.
    return Pager.all(
            (@Nullable Long again) ->
                conversations.messages(version.key(), version.hint(), version.hint(), 1, timeout))
        .filter(posted -> posted.commitNumber() == version.number())
        .map(StoredMessage::commitId)
        .findFirst();
  }
}
