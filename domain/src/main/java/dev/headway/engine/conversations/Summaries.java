package dev.headway.engine.conversations;

import dev.headway.conversations.AttributeChange;
import dev.headway.conversations.Conversation;
import dev.headway.engine.write.Functions;
import dev.headway.errors.InvalidInputException;
import dev.headway.internal.scalars.Names;
import dev.headway.port.RecordKey;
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

  static Conversation view(RecordKey key, Summary summary) {
    return new Conversation(
        key.id(),
        summary.owner(),
        summary.text(Summary.TITLE),
        Previews.text(summary),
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
    return summary.with(
        Summary.STATUS, status == Summary.Status.ACTIVE ? null : new Value.Text(status.name()));
  }

  static Summary changed(RecordKey key, Summary summary, List<AttributeChange> changes) {
    if (changes.isEmpty()) {
      return summary;
    }
    Attributes attributes = summary.map(Summary.ATTRIBUTES);
    for (AttributeChange change : changes) {
      attributes = Functions.apply(key, change::applyTo, attributes);
    }
    if (attributes.bytes() > MAX_ATTRIBUTE_BYTES || attributes.depth() >= Value.MAX_DEPTH) {
      throw new InvalidInputException(
          key + ": its attributes are over " + MAX_ATTRIBUTE_BYTES + " bytes, or nested too deep",
          null);
    }
    return summary.with(Summary.ATTRIBUTES, attributes);
  }
}
