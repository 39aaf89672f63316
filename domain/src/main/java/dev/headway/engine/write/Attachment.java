package dev.headway.engine.write;

import dev.headway.port.Commit;

/** What a feature puts in a commit beside the head and its entries. */
public interface Attachment {
  /** Returns the commit with it. */
  Commit addTo(Commit commit);
}
