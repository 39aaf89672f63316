package dev.headway.engine.write;

import dev.headway.port.Entry;
import dev.headway.port.IndexEntry;
import dev.headway.port.Marker;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a verdict does to one record. Those here are general, and each feature adds its own. */
public interface Effect {
  /** Makes the change. */
  void applyTo(DraftCommit draft);

  /** Returns what a repeat of the write's request id is told. */
  default Marker.Answer answer() {
    return Marker.Answer.UNCHANGED;
  }

  /** Returns the number that goes with the answer, before the effect is applied. */
  default long number(Draft draft) {
    return draft.latest();
  }

  /** Returns why the write is refused, if it is. */
  default Attributes reason() {
    return Attributes.EMPTY;
  }

  /** Returns the version that the head may have to carry for it. */
  default @Nullable StoredVersion version() {
    return null;
  }

  /** Returns its other entries, which the head carries whole unless the commit is a transaction. */
  default List<? extends Entry> otherEntries() {
    return List.of();
  }

  /** Returns about how large the items are that it adds; 0 if it adds none. */
  default long itemBytes() {
    return 0;
  }

  /** Returns whether it writes an item that the head cannot carry, or only at a higher cost. */
  default boolean needsTransaction() {
    return false;
  }

  /** Returns whether no later call may share its commit. */
  default boolean endsCommit() {
    return false;
  }

  /** Returns the same effect as an add, if it would be right on any state within its limits. */
  default @Nullable Shortcut shortcut() {
    return null;
  }

  /** Changes nothing. */
  record Keep() implements Effect {
    @Override
    public void applyTo(DraftCommit draft) {}
  }

  /**
   * Changes nothing, and says why to a repeat of the request id.
   *
   * @param reason at most {@link #MAX_REASON_BYTES}
   */
  record Refuse(Attributes reason) implements Effect {
    /** What a head can always spare for a refusal. */
    public static final int MAX_REASON_BYTES = 1024;

    @Override
    public void applyTo(DraftCommit draft) {}

    @Override
    public Marker.Answer answer() {
      return Marker.Answer.REFUSED;
    }
  }

  /**
   * Changes the head without adding a version. Nothing tells whether it landed, so it must be safe
   * to decide and apply again.
   *
   * @param newest what the head shows from then on
   * @param indexed its index keys
   */
  record Replace(StoredVersion newest, List<IndexEntry> indexed) implements Effect {
    @Override
    public void applyTo(DraftCommit draft) {
      draft.show(newest, indexed);
    }
  }

  /** Changes only the head's commit id, so that no commit decided earlier can land (rule 6). */
  record Fence() implements Effect {
    @Override
    public void applyTo(DraftCommit draft) {
      draft.forceWrite();
    }
  }
}
