package dev.headway.conversations;

import dev.headway.checks.Finding;
import dev.headway.errors.NotFoundException;
import dev.headway.errors.UnreadableStateException;
import dev.headway.paging.Listing;
import dev.headway.records.History;
import dev.headway.records.Records;
import dev.headway.records.Version;
import dev.headway.records.WriteOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The named, versioned documents of one conversation. A name is any text of 1 to 128 bytes, and
 * holds documents of one type: through a handle of another type, it is an {@link
 * UnreadableStateException}.
 *
 * @param <D> the documents' type
 */
public interface Artifacts<D> {
  /** Writes {@code document} as the artifact's next version, or its first. */
  default Version<D> put(String name, D document) {
    return update(name, before -> document, WriteOptions.defaults());
  }

  /** Updates with the default options. */
  default Version<D> update(String name, Function<Optional<D>, D> function) {
    return update(name, function, WriteOptions.defaults());
  }

  /**
   * Like {@link Records#createOrUpdate}. The conversation's activity moves in the same transaction.
   */
  Version<D> update(String name, Function<Optional<D>, D> function, WriteOptions options);

  /** Returns the current version; empty if there is no such artifact. */
  Optional<Version<D>> get(String name);

  /**
   * Returns the current version of each artifact of this type, in order of name. It reads no
   * earlier version.
   */
  Listing<Version<D>> list();

  /** Returns an artifact's versions. */
  History<D> history(String name);

  /**
   * Removes an artifact of any type from the store, with all its versions. That is no activity. The
   * name can be used again, and its numbers then go on. After a crash, run it again.
   *
   * @throws NotFoundException if the conversation has never had such an artifact
   */
  void delete(String name);

  /** Like {@link Records#mend(String)}. */
  List<Finding> mend(String name);
}
