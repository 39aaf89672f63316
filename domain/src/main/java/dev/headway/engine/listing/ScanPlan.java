package dev.headway.engine.listing;

import dev.headway.engine.Engine;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.errors.InvalidInputException;
import dev.headway.port.RecordKey;
import dev.headway.state.Attributes;
import java.util.Locale;
import java.util.function.Function;

/**
 * What a scan lists.
 *
 * @param engine the instance
 * @param kind records, timelines or conversations
 * @param type their type's name
 * @param history whether it lists each key's past too
 * @param assemblers makes one for each segment, which counts what more it reads in the given rate
 * @param <E> an element
 */
public record ScanPlan<E>(
    Engine engine,
    RecordKey.Kind kind,
    String type,
    boolean history,
    Function<ReadRate, Assembler<E>> assemblers) {
  /** Names the list, in cursors and in messages. */
  public String scope(int segments) {
    return "list of "
        + kind.name().toLowerCase(Locale.ROOT)
        + " type "
        + type
        + (history ? " with history" : "")
        + (segments > 1 ? ", in " + segments + " segments" : "");
  }

  /** Returns the key with the id that an assembler's position holds. */
  public static RecordKey key(RecordKey.Kind kind, String type, Attributes position) {
    try {
      return new RecordKey(kind, type, position.text("id"), "");
    } catch (InvalidInputException e) {
      throw new IllegalArgumentException("the position names no record", e);
    }
  }
}
