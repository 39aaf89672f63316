package dev.headway.engine.heads;

import dev.headway.engine.sizes.Sizes;
import dev.headway.port.Entry;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The room on a head for what it carries, as the entries of one commit fill it (rule 10). */
public final class CarrySpace {

  private static final int MAX_INHERITED_ENTRIES = 1024;

  private final RecordKey key;
  private @Nullable StoredVersion first;
  private @Nullable StoredVersion last;
  private long versionBytes;
  private long markerBytes;
  private long otherBytes;
  private long entries;

  public CarrySpace(RecordKey key) {
    this.key = key;
  }

  /**
   * Returns whether there is room for these too, on a head with that state.
   *
   * @param others further entries, which the head takes whole if it {@code carries}
   */
  public boolean fits(
      @Nullable StoredVersion version,
      @Nullable Marker marker,
      List<? extends Entry> others,
      Attributes state,
      boolean carries) {
    long bytes =
        own(carries) + (carries ? whole(others) : 0) + (marker == null ? 0 : Sizes.carried(marker));
    return bytes + (carries && version != null && last != null ? Sizes.carried(last, state) : 0)
        <= room(state);
  }

  /** Counts in what one write adds. */
  public void add(
      @Nullable StoredVersion version, @Nullable Marker marker, List<? extends Entry> others) {
    otherBytes += whole(others);
    entries += others.size();
    if (version != null) {
      versionBytes += last == null ? 0 : Sizes.carried(last, version.state());
      first = first == null ? version : first;
      last = version;
      entries++;
    }
    if (marker != null) {
      markerBytes += Sizes.carried(marker);
      entries++;
    }
  }

  /**
   * Returns whether the commit should wait until these entries of earlier commits have their items.
   * Carrying them saves a round trip but is billed with every write of the head, so they are
   * carried only in the slack of its last write unit plus a small part of what the new entries cost
   * anyway.
   *
   * @param contending whether waiting would lose the writer its turn; it then takes all the room
   */
  public boolean isOverfilledBy(
      List<Entry> older, Attributes state, boolean carries, boolean contending) {
    long bytes = 0;
    Attributes successor = carries && first != null ? first.state() : state;
    for (int i = older.size() - 1; i >= 0; i--) {
      if (older.get(i) instanceof StoredVersion version) {
        // A conversation's receipts have no state, which takes no room.
        bytes +=
            Sizes.carried(
                version, key.kind() == RecordKey.Kind.CONVERSATION ? version.state() : successor);
        successor = version.state();
      } else {
        bytes += Sizes.carriedWhole(older.get(i));
      }
    }
    long allowance = room(state) - own(carries);
    if (!contending) {
      long head = Sizes.head(key, state, last);
      long slack = Sizes.WRITE_UNIT_BYTES - (head + own(carries)) % Sizes.WRITE_UNIT_BYTES;
      allowance =
          Math.min(allowance, slack + entries * Math.max(Sizes.WRITE_UNIT_BYTES / 6, head / 12));
    }
    return bytes > Math.max(0, allowance) || older.size() > MAX_INHERITED_ENTRIES;
  }

  private long own(boolean carries) {
    return markerBytes + (carries ? versionBytes + otherBytes : 0);
  }

  private static long whole(List<? extends Entry> entries) {
    long bytes = 0;
    for (Entry entry : entries) {
      bytes += Sizes.carriedWhole(entry);
    }
    return bytes;
  }

  /** Packing can double an estimate, and commit ids come on top: hence the third. */
  private static long room(Attributes state) {
    return Math.min(Sizes.MAX_CARRIED_BYTES, (Sizes.MAX_STATE_BYTES - state.bytes()) / 3);
  }
}
