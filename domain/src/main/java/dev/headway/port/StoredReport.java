package dev.headway.port;

import dev.headway.state.Attributes;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Comparator;

/**
 * One report of a timeline.
 *
 * @param key its timeline
 * @param place where it stands
 * @param state what was reported
 * @param expiresAt the epoch second at which it expires, or 0 for never
 */
public record StoredReport(RecordKey key, Place place, Attributes state, long expiresAt) {
  /** Returns the id of its item. */
  public ItemId id() {
    return new ItemId.OfReport(key, place);
  }

  /**
   * A report's position in its timeline.
   *
   * @param time to the nanosecond, in the years 0 to 9999
   * @param slot empty for the first report at that time; for any other, text that sorts in the
   *     order of their arrival
   */
  public record Place(Instant time, String slot) implements Comparable<Place> {
    private static final Comparator<Place> ORDER =
        Comparator.comparing(Place::time).thenComparing(Place::slot);

    /** Returns the place before all others at that time. */
    public static Place firstAt(Instant time) {
      return new Place(time, "");
    }

    /** Returns a place after all others at that time. */
    public static Place lastAt(Instant time) {
      return new Place(time, "~");
    }

    /** Reads what {@link #toPosition} gave, or throws {@link IllegalArgumentException}. */
    public static Place fromPosition(Attributes position) {
      try {
        return new Place(Instant.parse(position.text("time")), position.text("slot"));
      } catch (DateTimeException e) {
        throw new IllegalArgumentException("the position holds no time", e);
      }
    }

    /** Returns the place as a position in a list of reports. */
    public Attributes toPosition() {
      return Attributes.builder(2).put("slot", slot).put("time", time.toString()).build();
    }

    @Override
    public int compareTo(Place other) {
      return ORDER.compare(this, other);
    }
  }
}
