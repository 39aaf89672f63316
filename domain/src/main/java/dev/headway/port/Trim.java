package dev.headway.port;

import java.util.ArrayList;
import java.util.List;

/**
 * The request to drop the first entries of a journal, and all that the head carries from before
 * them. Their items have been written or seen.
 *
 * @param key the record
 * @param seen the head that it is aimed at
 * @param count how many entries; at least one, and fewer than the journal has
 */
public record Trim(RecordKey key, Head seen, int count) {
  /** Returns the last entry to be dropped, whose newest version becomes the base. */
  public Journal.Applied last() {
    return seen.journal().entries().get(count - 1);
  }

  /** Returns the versions and request ids that leave the head. */
  public List<Entry> dropped() {
    List<Entry> dropped = new ArrayList<>();
    seen.carried().stream()
        .takeWhile(version -> version.number() <= last().last().number())
        .forEach(dropped::add);
    dropped.addAll(seen.carriedMarkers().subList(0, droppedMarkers(seen)));
    return dropped;
  }

  /**
   * Returns whether there has been neither a commit nor another trim, so that the last entry is in
   * its place.
   */
  public boolean holdsOn(Head stored) {
    List<Journal.Applied> entries = stored.journal().entries();
    return stored.token().commitId().equals(seen.token().commitId())
        && entries.size() > count
        && entries.get(count - 1).addition().equals(last().addition());
  }

  /** Returns what becomes of a head on which it holds. The token stays. */
  public Head applyTo(Head stored) {
    Journal journal = stored.journal();
    return new Head(
        stored.token(),
        stored.newest(),
        stored.floor(),
        stored.expiring(),
        stored.indexed(),
        stored.carried().stream()
            .dropWhile(version -> version.number() <= last().last().number())
            .toList(),
        stored.carriedMarkers().subList(droppedMarkers(stored), stored.carriedMarkers().size()),
        List.of(),
        stored.foreign(),
        new Journal(
            journal.entries().subList(count, journal.entries().size()),
            last().addition().commitId(),
            journal.openTurn()));
  }

  /**
   * Returns the head to which the remaining entries apply, for a store that keeps that and works
   * out the rest by {@link Head#after}.
   */
  public Head base() {
    StoredVersion newest = last().last();
    return new Head(
        new Head.Token(newest.number(), seen.token().commitId(), seen.token().turn()),
        newest,
        seen.journal().entries().get(count).floorBefore(),
        seen.expiring(),
        seen.indexed(),
        List.of(),
        List.of());
  }

  private int droppedMarkers(Head head) {
    return head.carriedMarkers().size()
        - head.journal().entries().stream()
            .skip(count)
            .mapToInt(entry -> entry.markers().size())
            .sum();
  }
}
