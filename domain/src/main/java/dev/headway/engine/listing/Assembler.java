package dev.headway.engine.listing;

import dev.headway.port.ScannedItem;
import dev.headway.state.Attributes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a list's elements of the items that one segment of a scan finds. A call that throws has
 * changed nothing, and can be made again.
 *
 * @param <E> an element
 */
public interface Assembler<E> {
  /**
   * Takes one step, in which it gives {@code out} at most one element.
   *
   * @param item the scan's next; null at its end
   * @return whether it has done with that item. If not, it is given the same one again
   */
  boolean step(@Nullable ScannedItem item, Consumer<E> out);

  /**
   * Returns what it needs to go on with the key that it is in the middle of; null between two keys.
   */
  default @Nullable Attributes position() {
    return null;
  }

  /** Goes on from such a position. One that it cannot have made is an illegal argument. */
  default void resume(Attributes position) {}

  /** Gives up what its step has failed on, and returns whether it has done with that item. */
  default boolean skip(@Nullable ScannedItem item) {
    return true;
  }
}
