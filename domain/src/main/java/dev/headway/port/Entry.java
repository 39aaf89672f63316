package dev.headway.port;

import dev.headway.state.Attributes;

/**
 * What a commit leaves behind in an item of its own. A version or a marker never changes once
 * committed.
 */
public sealed interface Entry permits StoredVersion, Marker, StoredMessage {

  /** Returns the record that it belongs to. */
  RecordKey key();

  /** Returns the id of its item. */
  ItemId id();

  /**
   * Returns what tells it from the record's other entries: its number, its request id, or its
   * item's id.
   */
  Object name();

  /** Returns the version that it is, that it answers with, or that posted it. */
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
  Attributes data();

  /**
   * Returns whether later writes can replace its item. It is then stored only where there is none,
   * by a request of its own.
   */
  default boolean mayChange() {
    return false;
  }
}
