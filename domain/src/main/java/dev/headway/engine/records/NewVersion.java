package dev.headway.engine.records;

import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.DraftCommit;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Shortcut;
import dev.headway.port.IndexEntry;
import dev.headway.port.Marker;
import dev.headway.port.StoredVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a version to a record.
 *
 * @param version the next one
 * @param indexed the head's index keys from then on
 * @param floor the lowest version to keep, if that is above the head's floor (rule 14)
 * @param shortcut the same as an add, if it is one
 */
public record NewVersion(
    StoredVersion version, List<IndexEntry> indexed, long floor, @Nullable Shortcut shortcut)
    implements Effect {
  NewVersion with(@Nullable Shortcut asAdd) {
    return new NewVersion(version, indexed, floor, asAdd);
  }

  @Override
  public void applyTo(DraftCommit draft) {
    boolean erases = version.life() == StoredVersion.Life.ERASED;
    draft.show(version, indexed);
    draft.newVersions().add(version);
    draft.decideBy(version.number(), 0);
    // An erase deletes the items itself, once the indexes have caught up.
    draft.raiseFloor(floor, !erases);
    draft.changeExpiring(range -> range.after(version));
    if (erases) {
      draft.rewriteEntries(entry -> entry instanceof Marker marker ? marker.scrubbed() : entry);
    }
  }

  @Override
  public Marker.Answer answer() {
    return Marker.Answer.APPLIED;
  }

  @Override
  public long number(Draft draft) {
    return version.number();
  }

  @Override
  public long itemBytes() {
    return Sizes.item(version);
  }

  /**
   * An erasure is the newest version of its commit, so the stream has it even if retention prunes
   * it at once (rule 25).
   */
  @Override
  public boolean endsCommit() {
    return version.life() == StoredVersion.Life.ERASED;
  }
}
