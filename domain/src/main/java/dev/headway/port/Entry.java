package dev.headway.port;

import dev.headway.state.Attributes;

/** What a commit leaves behind in an item of its own. An entry never changes once committed. */
public sealed interface Entry permits StoredVersion, Marker {

  /** Returns the record that it belongs to. */
  RecordKey key();

  /** Returns the id of its item. */
  ItemId id();

  /** Returns what tells it from the record's other entries: its number, or its request id. */
  Object name();

  /** Returns the version that it is, or that it answers with. */
  long version();

  /** Returns the commit that made it; empty if other code did. */
  String commitId();

  /**
   * Returns whether an item at its key that names {@code owner} holds another commit's entry, as
   * one can after a restore from a backup.
   */
  default boolean isNotOwnedBy(String owner) {
    return !owner.isEmpty() && !commitId().isEmpty() && !owner.equals(commitId());
  }

  /** Returns the users' data in it. */
  Attributes content();
}
