package dev.headway.records;

/**
 * What one {@link Records#add} adds to each of a record's counters. It comes from {@link
 * Counter#by}, and is immutable.
 *
 * @param <T> the state's type
 */
public interface Amounts<T> {
  /**
   * Returns both changes as one. Amounts for the same field are summed, within the bounds of both.
   */
  Amounts<T> and(Amounts<T> other);
}
