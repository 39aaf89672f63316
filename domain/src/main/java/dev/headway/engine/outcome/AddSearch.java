package dev.headway.engine.outcome;

import dev.headway.port.Add;
import dev.headway.port.Head;
import dev.headway.port.Journal;
import dev.headway.port.Slice;
import dev.headway.port.StoredVersion;
import dev.headway.port.TimeBudget;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for an add among the versions that it can have made (rule 22).
 *
 * @param first the lowest of them, with the record and the add's commit id
 * @param limit the highest number that its first version can have
 * @param size how many versions it makes
 */
public record AddSearch(DecidingVersion first, long limit, int size) {
  /**
   * What was found.
   *
   * @param finding whether it has landed. It is lost only if no copy can still land, which is for
   *     the caller to know
   * @param number its first version's, if so
   * @param versions those of its versions that are not pruned
   */
  public record Found(DecidingVersion.Finding finding, long number, List<StoredVersion> versions) {
    /** Returns the version of the add in that place, from 0; null if it is pruned. */
    public @Nullable StoredVersion version(int place) {
      int index = versions.isEmpty() ? -1 : (int) (number + place - versions.get(0).number());
      return index < 0 ? null : versions.get(index);
    }
  }

  public static AddSearch of(Add add) {
    return new AddSearch(
        new DecidingVersion(add.key(), add.seen().latest() + 1, add.addition().commitId(), 0),
        add.limit(),
        add.addition().parts().size());
  }

  /**
   * Looks in the journal, then at what the head carries, and then at the items of the versions that
   * have left it.
   */
  public Found in(Head head, VersionStore store, Duration timeout) {
    Optional<Journal.Applied> entry = head.journal().find(first.commitId());
    if (entry.isPresent()) {
      return landed(entry.get().versions());
    }
    long last = Math.min(limit + size - 1, head.base());
    NavigableMap<Long, StoredVersion> versions =
        between(Math.max(first.number(), head.floor()), last, head, store, new TimeBudget(timeout));
    List<StoredVersion> own =
        versions.values().stream()
            .filter(version -> version.commitId().equals(first.commitId()))
            .toList();
    if (own.isEmpty()) {
      return without(
          versions.size() > last - first.number()
              ? DecidingVersion.Finding.LOST
              : DecidingVersion.Finding.NOT_FOUND);
    }
    // Pruning takes the oldest first, so the places are counted back from the last version, if it
    // is known to be that.
    long highest = own.get(own.size() - 1).number();
    boolean consecutive = highest - own.get(0).number() == own.size() - 1;
    return consecutive
            && (own.size() == size || highest == last || versions.containsKey(highest + 1))
        ? landed(own)
        : without(DecidingVersion.Finding.NOT_FOUND);
  }

  private NavigableMap<Long, StoredVersion> between(
      long low, long high, Head head, VersionStore store, TimeBudget budget) {
    NavigableMap<Long, StoredVersion> versions = new TreeMap<>();
    Stream.concat(head.carried().stream(), Stream.ofNullable(head.newest()))
        .filter(version -> low <= version.number() && version.number() <= high)
        .forEach(version -> versions.put(version.number(), version));
    long lastItem = high;
    while (versions.containsKey(lastItem)) {
      lastItem--;
    }
    for (Long next = low; next != null && next <= lastItem; ) {
      Slice<StoredVersion, Long> slice =
          store.versions(first.key(), next, lastItem, (int) (lastItem - next + 1), budget.next());
      slice.items().forEach(item -> versions.putIfAbsent(item.number(), item));
      next = slice.resume();
    }
    return versions;
  }

  private Found landed(List<StoredVersion> own) {
    return new Found(
        DecidingVersion.Finding.LANDED, own.get(own.size() - 1).number() - size + 1, own);
  }

  private static Found without(DecidingVersion.Finding finding) {
    return new Found(finding, 0, List.of());
  }
}
