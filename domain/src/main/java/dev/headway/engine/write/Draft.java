package dev.headway.engine.write;

import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record as the earlier writes of a batch would leave it: what a change decides on. */
public interface Draft {
  RecordKey key();

  /** Returns the id of the commit that this is for. */
  String commitId();

  /** Returns the head that the commit is conditional on. */
  Head base();

  /** Returns the newest version, which may be an earlier write's in the same commit. */
  @Nullable StoredVersion current();

  /** Returns the lowest version that may be shown. */
  long floor();

  /** Returns the head's index keys. */
  List<IndexEntry> indexed();

  /** Returns what an earlier write's feature has attached to the commit. */
  @Nullable Attachment attachment();

  /** Returns the newest version, if the record exists. */
  default @Nullable StoredVersion live() {
    StoredVersion newest = current();
    return newest != null && newest.life() == StoredVersion.Life.LIVE ? newest : null;
  }

  /** Returns the newest version's number, or 0. */
  default long latest() {
    StoredVersion newest = current();
    return newest == null ? 0 : newest.number();
  }
}
