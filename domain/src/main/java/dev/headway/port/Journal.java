package dev.headway.port;

import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The adds that a {@link Head} has taken since its last commit, less those that were trimmed. The
 * head's other parts already show their effect, and carry their versions and request ids.
 *
 * @param entries oldest first. A trim always leaves the last
 * @param baseOwner the commit id of the last entry that was trimmed; empty if there was none since
 *     the last commit
 * @param openTurn the token's turn at the last add, fence or commit; -1 if the record has had no
 *     add, fence or marked claim
 */
public record Journal(List<Applied> entries, String baseOwner, long openTurn) {
  /** That of a record which has never been added to. */
  public static final Journal NONE = new Journal(List.of(), "", -1);

  private static final Attributes REASON =
      Attributes.builder(1).put(Marker.OPERATION, Addition.OPERATION).build();

  /**
   * An entry with what it made.
   *
   * @param addition as it was sent
   * @param versions one for each of its adds, even if it is pruned
   * @param markers one for each of its request ids
   * @param floorBefore the floor of the head that it met
   * @param floorAfter that of the head that it left
   */
  public record Applied(
      Addition addition,
      List<StoredVersion> versions,
      List<Marker> markers,
      long floorBefore,
      long floorAfter) {
    /** Returns its newest version. */
    public StoredVersion last() {
      return versions.get(versions.size() - 1);
    }
  }

  /** Copies the list. */
  public Journal {
    entries = List.copyOf(entries);
  }

  /** Returns the entry with that commit id. */
  public Optional<Applied> find(String commitId) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).addition.commitId().equals(commitId)) {
        return Optional.of(entries.get(i));
      }
    }
    return Optional.empty();
  }

  /** Returns the journal that a commit in that turn leaves, having taken the entries over. */
  public Journal afterCommit(long turn) {
    return openTurn < 0 ? NONE : new Journal(List.of(), "", turn);
  }

  /** See {@link Head#after}. */
  static Head append(Head head, List<Addition> additions, long openTurn) {
    List<Applied> entries = new ArrayList<>(head.journal().entries);
    List<StoredVersion> carried = new ArrayList<>(head.carried());
    List<Marker> carriedMarkers = new ArrayList<>(head.carriedMarkers());
    StoredVersion newest =
        head.live()
            .orElseThrow(() -> new IllegalArgumentException("a journal follows no live version"));
    long floor = head.floor();
    Head.Expiring expiring = head.expiring();
    for (Addition addition : additions) {
      Applied entry = apply(addition, newest, floor);
      for (StoredVersion version : entry.versions) {
        expiring = expiring.after(version);
      }
      newest = entry.last();
      floor = entry.floorAfter;
      entries.add(entry);
      carried.addAll(entry.versions);
      carriedMarkers.addAll(entry.markers);
    }
    long lowest = floor;
    carried.removeIf(version -> version.number() < lowest);
    return new Head(
        new Head.Token(
            newest.number(), head.token().commitId(), head.token().turn(), newest.commitId()),
        newest,
        floor,
        expiring,
        head.indexed(),
        carried,
        carriedMarkers,
        List.of(),
        head.foreign(),
        new Journal(entries, head.journal().baseOwner, openTurn));
  }

  private static Applied apply(Addition addition, StoredVersion before, long floor) {
    List<StoredVersion> versions = new ArrayList<>(addition.parts().size());
    List<Marker> markers = new ArrayList<>(0);
    StoredVersion newest = before;
    long raised = floor;
    for (Addition.Part part : addition.parts()) {
      newest =
          part.retention()
              .version(
                  newest.key(),
                  newest.number() + 1,
                  addition.time(),
                  addition.commitId(),
                  part.addTo(newest.state()),
                  StoredVersion.Life.LIVE,
                  part.note(),
                  newest);
      versions.add(newest);
      raised = Math.max(raised, part.retention().floor(newest.number()));
      if (!part.requestId().isEmpty()) {
        markers.add(
            new Marker(
                newest.key(),
                part.requestId(),
                part.fingerprint(),
                Marker.Answer.APPLIED,
                newest.number(),
                addition.commitId(),
                REASON));
      }
    }
    return new Applied(addition, List.copyOf(versions), List.copyOf(markers), floor, raised);
  }
}
