package dev.headway.engine.commit;

import dev.headway.engine.paging.Pager;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The first version that a commit adds to a record. Its owner tells whether the commit landed.
 *
 * @param key the record
 * @param number the version
 * @param commitId the commit in question
 * @param message in a conversation, the first message that a commit with that number can have
 *     posted in place of a receipt; otherwise 0
 */
record Witness(RecordKey key, long number, String commitId, long message) {
  enum Testimony {
    LANDED,
    LOST,
    NOT_FOUND
  }

  /** Looks at a head that is no longer the commit's base, and at the version's item if need be. */
  Testimony ask(Head head, Ports ports, Duration timeout) {
    if (head.latest() < number) {
      return Testimony.LOST;
    }
    // A commit may have pruned its own first version.
    if (head.shows(commitId)) {
      return Testimony.LANDED;
    }
    return head.version(number)
        .or(() -> ports.versions().version(key, number, timeout))
        .map(StoredVersion::commitId)
        .or(() -> poster(ports.conversations(), timeout))
        .map(owner -> owner.equals(commitId) ? Testimony.LANDED : Testimony.LOST)
        .orElse(Testimony.NOT_FOUND);
  }

  private Optional<String> poster(ConversationIndex conversations, Duration timeout) {
    // A slice can be empty with more to come, and a commit must not count as lost for that.
    return message == 0
        ? Optional.empty()
        : Pager.all(
                (@Nullable Long again) -> conversations.messages(key, message, message, 1, timeout))
            .filter(posted -> posted.commitNumber() == number)
            .map(StoredMessage::commitId)
            .findFirst();
  }
}
