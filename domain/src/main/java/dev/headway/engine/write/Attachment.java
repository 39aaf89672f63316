package dev.headway.engine.write;

import dev.headway.port.Commit;
import dev.headway.port.Entry;
import java.util.List;

/** What a feature puts in a commit beside the head, its versions and its markers. */
public interface Attachment {
  /** Returns its entries, which the head carries unless the commit is a transaction. */
  List<? extends Entry> entries();

  /**
   * Returns the commit with it. If the head {@code carries} its entries, they are there already.
   */
  Commit addTo(Commit commit, boolean carries);
}
