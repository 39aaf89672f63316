package dev.headway.engine.conversations;

import dev.headway.engine.outcome.Result;
import dev.headway.engine.outcome.Settlement;
import dev.headway.engine.paging.OpaqueText;
import dev.headway.engine.time.Deadline;
import dev.headway.errors.NotFoundException;
import dev.headway.internal.encoding.Digest;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.records.Fate;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.util.List;
import java.util.Optional;

/** Settles one owner's tickets. A ticket is not signed, so it may name anything. */
record InboxTickets(Owner owner) {
  private static final String START = "start";

  /**
   * Returns the ticket of a start. Its conversation may have no head that says whose it is, so the
   * ticket does.
   */
  String ofStart(String ticket) {
    return OpaqueText.seal(
        START, Attributes.builder(2).put("by", starter(ticket)).put("ticket", ticket).build());
  }

  Fate<Long> settle(String text) {
    Deadline deadline = owner.engine().timing().deadline();
    Optional<String> start = ownStart(text);
    List<Result> results =
        owner
            .engine()
            .settlement()
            .settle(
                "the inbox",
                start.orElse(text),
                keys -> checkAccess(keys, start.isPresent(), deadline),
                deadline);
    return Settlement.fate(results, () -> results.get(results.size() - 1).version());
  }

  private Optional<String> ownStart(String text) {
    Attributes content;
    try {
      content = OpaqueText.open(START, text);
    } catch (IllegalArgumentException ofAnotherWrite) {
      return Optional.empty();
    }
    if (content.get("ticket") instanceof Value.Text ticket
        && new Value.Text(starter(ticket.value())).equals(content.get("by"))) {
      return Optional.of(ticket.value());
    }
    throw notFound();
  }

  private String starter(String ticket) {
    return Digest.text(
        Attributes.builder(2).put("owner", owner.name()).put("ticket", ticket).build());
  }

  /** A write is of one conversation, and perhaps of one of its artifacts. */
  private boolean checkAccess(List<RecordKey> keys, boolean start, Deadline deadline) {
    RecordKey key = keys.get(0);
    boolean shaped =
        key.kind() == RecordKey.Kind.CONVERSATION
            && key.equals(RecordKey.conversation(key.id()))
            && (keys.size() == 1
                || (keys.size() == 2
                    && !start
                    && keys.get(1).kind() == RecordKey.Kind.ARTIFACT
                    && keys.get(1).equals(key.artifact(keys.get(1).name()))));
    if (!shaped) {
      throw notFound();
    }
    StoredVersion newest = owner.engine().head(key, deadline).newest();
    if (newest == null ? !start : !owner.owns(new Summary(newest.state()))) {
      throw notFound();
    }
    return true;
  }

  private static NotFoundException notFound() {
    return new NotFoundException(
        "the inbox: the ticket is for no conversation of this owner; settle it where it was made",
        null);
  }
}
