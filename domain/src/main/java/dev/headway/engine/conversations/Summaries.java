package dev.headway.engine.conversations;

import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.Conversation;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Functions;
import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Names;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredMessage;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import dev.headway.state.Value;
import java.time.Instant;
import java.util.List;

/** A summary as users see and change it. */
final class Summaries {
  private static final int MAX_TITLE_BYTES = 1024;
  private static final int MAX_ATTRIBUTE_BYTES = 8192;

  private Summaries() {}

  static Conversation view(RecordKey key, Summary summary, Timing timing) {
    return new Conversation(
        key.id(),
        summary.owner(),
        summary.text(Summary.TITLE),
        Previews.text(Previews.unexpired(summary, timing)),
        summary.messages(),
        summary.lastActivity().orElse(Instant.EPOCH),
        summary.status() == Summary.Status.ARCHIVED,
        summary.map(Summary.ATTRIBUTES));
  }

  static Value title(RecordKey key, String title) {
    return new Value.Text(
        "".equals(title) ? title : Names.check(key, "title", title, MAX_TITLE_BYTES));
  }

  static Summary withStatus(Summary summary, Summary.Status status) {
    return summary
        .with(
            Summary.STATUS, status == Summary.Status.ACTIVE ? null : new Value.Text(status.name()))
        .with(Summary.UNERASED, status == Summary.Status.DELETED ? new Value.Bool(true) : null);
  }

  /** Returns the summary once a message with that expiry has been posted. */
  static Summary withExpiry(Summary summary, long expiresAt) {
    long first = summary.number(Summary.FIRST_EXPIRY);
    return expiresAt != 0 && (first == 0 || expiresAt < first)
        ? summary.with(Summary.FIRST_EXPIRY, Value.Num.of(expiresAt))
        : summary;
  }

  static Summary withLast(Summary summary, StoredMessage.Link last) {
    Summary counted = summary.with(Summary.MESSAGES, Value.Num.of(last.number()));
    return last.expiresAt() == summary.number(Summary.LAST_EXPIRY)
        ? counted
        : counted.with(Summary.LAST_EXPIRY, Value.Num.of(last.expiresAt()));
  }

  static Summary changed(RecordKey key, Summary summary, List<AttributeChange> changes) {
    if (changes.isEmpty()) {
      return summary;
    }
    Attributes attributes = summary.map(Summary.ATTRIBUTES);
    for (AttributeChange change : changes) {
      attributes =
          Functions.<Attributes, Attributes>apply(
              key, before -> change.applyTo(before, summary.messages()), attributes);
    }
    if (attributes.bytes() > MAX_ATTRIBUTE_BYTES || attributes.depth() >= Value.MAX_DEPTH) {
      throw new InvalidInputException(
          key + ": its attributes are over " + MAX_ATTRIBUTE_BYTES + " bytes, or nested too deep",
          null);
    }
    return summary.with(Summary.ATTRIBUTES, attributes);
  }
}
