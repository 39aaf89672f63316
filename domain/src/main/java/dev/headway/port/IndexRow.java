package dev.headway.port;

import dev.headway.state.Attributes;

/** One row of an index, which may be a moment behind the head that it shows. */
public sealed interface IndexRow permits IndexHit, ListedConversation {
  /** Returns whose head it shows. */
  RecordKey key();

  /** Returns its sort key, by which the rows of several shards are merged. */
  String sort();

  /** Returns where to go on after it. Only the adapter looks inside. */
  Attributes position();
}
