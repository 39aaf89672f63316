package dev.headway.port;

import dev.headway.state.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one item of a record that changes, and that every commit is conditioned on.
 *
 * @param token tells this head from every other that the record has had or will have
 * @param newest version {@code token.latest()}; null if there is none
 * @param floor the lowest version that may be shown
 * @param expiring the versions that may have been given an expiry
 * @param indexed its keys in the derived indexes
 * @param carried versions whose own items may not exist yet, oldest first; may end in the newest
 * @param carriedMarkers request ids whose markers may not exist yet
 * @param carriedMessages a conversation's messages whose items may not exist yet, oldest first
 * @param foreign the versions that other code may have written, in ascending order
 * @param journal the adds since the last commit
 */
public record Head(
    Token token,
    @Nullable StoredVersion newest,
    long floor,
    Expiring expiring,
    List<IndexEntry> indexed,
    List<StoredVersion> carried,
    List<Marker> carriedMarkers,
    List<StoredMessage> carriedMessages,
    List<Range> foreign,
    Journal journal) {
  /** Stands for a record that has no head. */
  public static final Head NONE =
      new Head(new Token(0, "", 0), null, 1, Expiring.NONE, List.of(), List.of(), List.of());

  /**
   * What a commit's condition compares, all four parts.
   *
   * @param latest the newest version's number; 0 if there is none
   * @param commitId the last commit, with or without a version; empty if there was none
   * @param turn how often the record has been {@linkplain VersionStore#claim claimed}
   * @param lastAdd the commit id of the journal's last entry; empty if it has none
   */
  public record Token(long latest, String commitId, long turn, String lastAdd) {
    /** Creates the token of a head that has had no add since its last commit. */
    public Token(long latest, String commitId, long turn) {
      this(latest, commitId, turn, "");
    }
  }

  /**
   * The versions from the first to the last that was given an expiry. Only among them is a missing
   * one no damage.
   *
   * @param first 0 if there is none
   * @param last {@link Long#MAX_VALUE} while the newest version has an expiry
   */
  public record Expiring(long first, long last) {
    /** No version expires. */
    public static final Expiring NONE = new Expiring(0, 0);

    /** Returns whether that version is among them. */
    public boolean covers(long version) {
      return first <= version && version <= last;
    }

    /** Returns the range once {@code newest} is added. */
    public Expiring after(StoredVersion newest) {
      return newest.expiresAt() == 0
          ? new Expiring(first, Math.min(last, newest.number() - 1))
          : new Expiring(first == 0 ? newest.number() : first, Long.MAX_VALUE);
    }
  }

  /**
   * Consecutive versions.
   *
   * @param first the lowest, included
   * @param last the highest, included
   */
  public record Range(long first, long last) {}

  /** Copies the lists. */
  public Head {
    indexed = List.copyOf(indexed);
    carried = List.copyOf(carried);
    carriedMarkers = List.copyOf(carriedMarkers);
    carriedMessages = List.copyOf(carriedMessages);
    foreign = List.copyOf(foreign);
  }

  /**
   * Creates the head of a record that only the library writes, and that has had no add and carries
   * no message.
   */
  public Head(
      Token token,
      @Nullable StoredVersion newest,
      long floor,
      Expiring expiring,
      List<IndexEntry> indexed,
      List<StoredVersion> carried,
      List<Marker> carriedMarkers) {
    this(
        token,
        newest,
        floor,
        expiring,
        indexed,
        carried,
        carriedMarkers,
        List.of(),
        List.of(),
        Journal.NONE);
  }

  /** Returns the newest version's number, or 0. */
  public long latest() {
    return token.latest();
  }

  /** Returns whether a head is stored, even one with no version. */
  public boolean exists() {
    return !token.equals(NONE.token);
  }

  /** Returns the current state; empty if there is no version. */
  public Attributes state() {
    return newest == null ? Attributes.EMPTY : newest.state();
  }

  /** Returns this head as a claim leaves it. */
  public Head claimed() {
    return inNextTurn(journal);
  }

  /**
   * Returns this head as a claim leaves it that it shows until it is used, even if the record has
   * had no add.
   */
  public Head claimedWithMark() {
    return inNextTurn(journal.openTurn() < 0 ? new Journal(List.of(), "", 0) : journal);
  }

  /**
   * Returns this head as {@link JournalStore#fence} leaves it: claimed, but by nobody for whom adds
   * should wait.
   */
  public Head fenced() {
    return inNextTurn(new Journal(journal.entries(), journal.baseOwner(), token.turn() + 1));
  }

  private Head inNextTurn(Journal next) {
    return new Head(
        new Token(token.latest(), token.commitId(), token.turn() + 1, token.lastAdd()),
        newest,
        floor,
        expiring,
        indexed,
        carried,
        carriedMarkers,
        carriedMessages,
        foreign,
        next);
  }

  /**
   * Returns this head with these further entries in its journal, of which there is at least one.
   *
   * @param openTurn see {@link Journal#openTurn}
   * @throws IllegalArgumentException if it has no live version
   */
  public Head after(List<Addition> additions, long openTurn) {
    return Journal.append(this, additions, openTurn);
  }

  /** Returns the number of the version below the journal's first. */
  public long base() {
    return journal.entries().isEmpty()
        ? latest()
        : journal.entries().get(0).versions().get(0).number() - 1;
  }

  /**
   * Returns whether the journal has every add since a head with the same commit id: its newest
   * version is there or is the base.
   */
  public boolean showsAddsSince(Head earlier) {
    String owner = earlier.token.lastAdd();
    return journal.baseOwner().equals(owner) || journal.find(owner).isPresent();
  }

  /** Returns whether a writer is known to have claimed a turn, and not to have used it yet. */
  public boolean awaitsClaimer() {
    return journal.openTurn() >= 0 && token.turn() > journal.openTurn();
  }

  /**
   * Returns whether an erase or retention has removed that version, and what was answered on it.
   */
  public boolean hides(long version) {
    return Math.max(1, version) < floor;
  }

  /** Returns whether that entry has been erased, pruned or dropped. */
  public boolean hides(Entry entry) {
    return hides(entry.version())
        || (entry instanceof StoredMessage message
            && new Summary(state()).dropped().contains(message.number()));
  }

  /** Returns all that it carries. */
  public List<Entry> entries() {
    List<Entry> entries = new ArrayList<>(carried);
    entries.addAll(carriedMarkers);
    entries.addAll(carriedMessages);
    return entries;
  }

  /** Returns this head carrying those entries, and no others. */
  public Head carrying(List<Entry> entries) {
    List<StoredVersion> versions = new ArrayList<>();
    List<Marker> markers = new ArrayList<>();
    List<StoredMessage> messages = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry instanceof StoredVersion version) {
        versions.add(version);
      } else if (entry instanceof Marker marker) {
        markers.add(marker);
      } else {
        messages.add((StoredMessage) entry);
      }
    }
    return new Head(
        token, newest, floor, expiring, indexed, versions, markers, messages, foreign, journal);
  }

  /** Returns this head with another current state, if it has a version. */
  public Head withState(Attributes state) {
    return new Head(
        token,
        newest == null ? null : newest.withState(state),
        floor,
        expiring,
        indexed,
        carried,
        carriedMarkers,
        carriedMessages,
        foreign,
        journal);
  }

  /** Returns the newest version, unless there is none or it deleted or erased the record. */
  public Optional<StoredVersion> live() {
    return Optional.ofNullable(newest).filter(version -> version.life() == StoredVersion.Life.LIVE);
  }

  /** Returns that version, if it is the newest or is carried. */
  public Optional<StoredVersion> version(long number) {
    return number == latest()
        ? Optional.ofNullable(newest)
        : carried.stream().filter(version -> version.number() == number).findFirst();
  }

  /** Returns whether that commit left this head, or an entry that is still on it. */
  public boolean shows(String commitId) {
    return token.commitId().equals(commitId)
        || Stream.concat(Stream.ofNullable(newest), entries().stream())
            .anyMatch(entry -> entry.commitId().equals(commitId));
  }
}
