package dev.headway.engine.outcome;

import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.Optional;

/**
 * The first version that a commit adds to a record. Its owner tells whether the commit landed (rule
 * 3).
 *
 * @param key the record
 * @param number the version
 * @param commitId the commit in question
 * @param hint for {@link Owners}; 0 if only the version's own item can tell
 */
public record DecidingVersion(RecordKey key, long number, String commitId, long hint) {
  /** What the owner shows. */
  public enum Finding {
    LANDED,
    LOST,
    NOT_FOUND
  }

  /** Finds the owner of a version that a feature has stored in some other item. */
  @FunctionalInterface
  public interface Owners {
    Optional<String> ownerOf(DecidingVersion version, Head head, Duration timeout);
  }

  /** Looks at a head that is no longer the commit's base, and at the version's item if need be. */
  public Finding check(Head head, VersionStore store, Owners others, Duration timeout) {
    if (head.latest() < number) {
      return Finding.LOST;
    }
    // A commit may have pruned its own first version.
    if (head.shows(commitId)) {
      return Finding.LANDED;
    }
    return head.version(number)
        .or(() -> store.version(key, number, timeout))
        .map(StoredVersion::commitId)
        .or(() -> hint == 0 ? Optional.empty() : others.ownerOf(this, head, timeout))
        .map(owner -> owner.equals(commitId) ? Finding.LANDED : Finding.LOST)
        .orElse(Finding.NOT_FOUND);
  }
}
