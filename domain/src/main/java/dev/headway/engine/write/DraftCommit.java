package dev.headway.engine.write;

import dev.headway.engine.outcome.DecidingVersion;
import dev.headway.port.Commit;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.IndexEntry;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One record's part of a commit, as effects build it. */
public final class DraftCommit implements Draft {
  private final RecordKey key;
  private final Head base;
  private final String commitId;
  private final List<StoredVersion> versions = new ArrayList<>();
  private final Map<String, Marker> markers = new LinkedHashMap<>();
  private final List<UnaryOperator<Entry>> rewrites = new ArrayList<>();
  private final List<Predicate<Entry>> removals = new ArrayList<>(0);
  private @Nullable StoredVersion newest;
  private List<IndexEntry> indexed;
  private long floor;
  private long pruneBelow;
  private Head.Expiring expiring;
  private @Nullable DecidingVersion deciding;
  private @Nullable Attachment attachment;
  private boolean writes;

  public DraftCommit(RecordKey key, Head base, String commitId) {
    this.key = key;
    this.base = base;
    this.commitId = commitId;
    this.newest = base.newest();
    this.indexed = base.indexed();
    this.floor = base.floor();
    this.expiring = base.expiring();
  }

  @Override
  public RecordKey key() {
    return key;
  }

  @Override
  public String commitId() {
    return commitId;
  }

  @Override
  public Head base() {
    return base;
  }

  @Override
  public @Nullable StoredVersion current() {
    return newest;
  }

  @Override
  public long floor() {
    return floor;
  }

  @Override
  public List<IndexEntry> indexed() {
    return indexed;
  }

  @Override
  public @Nullable Attachment attachment() {
    return attachment;
  }

  /** Makes the commit write the head, even if nothing else changes. */
  public void forceWrite() {
    writes = true;
  }

  /** Sets what the head shows. */
  public void show(StoredVersion version, List<IndexEntry> keys) {
    newest = version;
    indexed = keys;
    writes = true;
  }

  /** Returns the versions that get items, for an effect to add to. */
  public List<StoredVersion> newVersions() {
    return versions;
  }

  /**
   * Names the version whose owner tells whether the commit landed, unless an earlier effect has.
   */
  public void decideBy(long number, long hint) {
    deciding = deciding != null ? deciding : new DecidingVersion(key, number, commitId, hint);
  }

  /**
   * Hides the versions below that one. If it {@code prunes}, their items are deleted in the
   * background.
   */
  public void raiseFloor(long lowest, boolean prunes) {
    pruneBelow = prunes && lowest > floor ? Math.min(lowest, base.latest() + 1) : pruneBelow;
    floor = Math.max(floor, lowest);
  }

  /** Changes the range of versions that expire. */
  public void changeExpiring(UnaryOperator<Head.Expiring> change) {
    expiring = change.apply(expiring);
  }

  /** Changes what the head carries from earlier commits, and this one's markers so far. */
  public void rewriteEntries(UnaryOperator<Entry> rewrite) {
    rewrites.add(rewrite);
    markers.replaceAll((id, marker) -> (Marker) rewrite.apply(marker));
  }

  /**
   * Takes entries of earlier commits off the head, because this one stores their items or hides
   * them.
   */
  public void removeEntries(Predicate<Entry> unwanted) {
    removals.add(unwanted);
  }

  public void attach(Attachment next) {
    attachment = next;
  }

  /** Records the answer to a request id. */
  public void addMarker(Marker marker) {
    markers.put(marker.requestId(), marker);
    writes = true;
  }

  /** Returns the marker that an earlier write in this commit gave the request id. */
  public @Nullable Marker marker(String requestId) {
    return markers.get(requestId);
  }

  /** Returns whether anything here needs a write. */
  public boolean writes() {
    return writes;
  }

  /** Returns the version whose owner tells whether the commit landed; null if it adds none. */
  public @Nullable DecidingVersion deciding() {
    return deciding;
  }

  /** Returns the number below which items are to be deleted once the commit has landed. */
  public long pruneBelow() {
    return pruneBelow;
  }

  /** Returns the entries that this commit adds. */
  public List<Entry> entries() {
    List<Entry> entries = versionsAndMarkers();
    if (attachment != null) {
      entries.addAll(attachment.entries());
    }
    return entries;
  }

  /** Returns those of the entries that the head still has to carry. */
  public List<Entry> kept(List<? extends Entry> all) {
    List<Entry> kept = new ArrayList<>(all);
    kept.removeIf(entry -> !(entry instanceof Marker) && entry.version() < floor);
    removals.forEach(kept::removeIf);
    return kept;
  }

  /**
   * Returns the commit.
   *
   * @param older the base's entries that may have no item yet (rules 1 and 7)
   * @param carries whether the head carries the new entries too, so that no item comes with it
   */
  public Commit toCommit(List<Entry> older, boolean carries) {
    if (!writes) {
      return new Commit(key, base, base, List.of());
    }
    List<Entry> carried = kept(older);
    rewrites.forEach(carried::replaceAll);
    // Ids are carried in both modes, because a transaction's marker may become visible after its
    // head.
    carried.addAll(carries ? entries() : markers.values());
    Head.Token token = new Head.Token(latest(), commitId, base.token().turn());
    Head next =
        new Head(
            token,
            newest,
            floor,
            expiring,
            indexed,
            List.of(),
            List.of(),
            List.of(),
            base.foreign(),
            base.journal().afterCommit(token.turn()));
    Commit commit =
        new Commit(key, base, next.carrying(carried), carries ? List.of() : versionsAndMarkers());
    return attachment == null ? commit : attachment.addTo(commit, carries);
  }

  private List<Entry> versionsAndMarkers() {
    List<Entry> entries = kept(versions);
    entries.addAll(markers.values());
    return entries;
  }
}
