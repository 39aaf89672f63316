package dev.headway.engine.commit;

import dev.headway.port.IndexEntry;
import dev.headway.port.StoredMessage;
import dev.headway.port.StoredVersion;
import dev.headway.port.Summary;
import dev.headway.state.Attributes;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a verdict does to one record. */
public sealed interface Effect {
  /**
   * Adds a version.
   *
   * @param version the next one
   * @param indexed the head's index keys from then on
   * @param floor the lowest version to keep, if that is above the head's floor
   */
  record Write(StoredVersion version, List<IndexEntry> indexed, long floor) implements Effect {}

  /**
   * Changes a conversation. All the steps of one commit share its number.
   *
   * @param summary its state from then on
   * @param activity when it was active, if this counts as activity
   * @param message what is posted or edited, if anything
   * @param erases whether nothing but the summary is to stay of the head and the receipts
   */
  record Step(
      Summary summary, @Nullable Instant activity, @Nullable StoredMessage message, boolean erases)
      implements Effect {}

  /**
   * Changes the head without adding a version. Nothing tells whether it landed, so it must be safe
   * to decide and apply again.
   *
   * @param newest what the head shows from then on
   * @param indexed its index keys
   */
  record Replace(StoredVersion newest, List<IndexEntry> indexed) implements Effect {}

  /** Changes nothing. */
  record Keep() implements Effect {}

  /**
   * Changes nothing, and says why to a repeat of the request id.
   *
   * @param reason at most {@link #MAX_REASON_BYTES}
   */
  record Refuse(Attributes reason) implements Effect {
    /** What a head can always spare for a refusal. */
    public static final int MAX_REASON_BYTES = 1024;
  }

  /** Changes only the head's commit id, so that no commit decided earlier can land. */
  record Fence() implements Effect {}

  /** Returns about how large the item is that this adds; 0 if it adds none. */
  default long itemBytes() {
    if (this instanceof Step step && step.message != null) {
      return 256 + Objects.requireNonNullElse(step.message.content(), Attributes.EMPTY).bytes();
    }
    return this instanceof Write write ? write.version.bytes() + write.version.note().bytes() : 0;
  }
}
