package dev.headway.engine.write;

import java.util.List;

/**
 * A queue at one moment: the input of a step of the commit loop.
 *
 * @param calls the first of its calls, in order
 * @param size how many it has
 * @param arrivals the place of the last call to arrive. Every call up to that began before any
 *     request that the step sends (rule 5)
 */
public record Waiting(List<Call<?>> calls, int size, long arrivals) {
  /** The most calls that it lists, and so the most in one commit. */
  public static final int MAX_CALLS = 1000;
}
