package dev.headway.checks;

/**
 * Something that a check found.
 *
 * @param id the record
 * @param problem what is wrong
 * @param detail which versions or which index, in words that hold no state
 * @param mended whether this run put it right
 */
public record Finding(String id, Problem problem, String detail, boolean mended) {
  /** What can be wrong. */
  public enum Problem {
    /** Index keys differ from what the declaration gives now. Can be mended. */
    STALE_INDEX_KEYS,
    /** A conversation's last activity lies far in the future. Can be mended. */
    FUTURE_ACTIVITY,
    /** The head carries versions, messages or request ids that have no item yet. Can be mended. */
    UNWRITTEN,
    /** Items remain of what was pruned, erased, dropped or never posted. Can be mended. */
    LEFTOVER,
    /**
     * Retention hides a conversation, an artifact or a preview that is still stored. Can be mended.
     */
    EXPIRED,
    /** Versions or messages are missing. Only the newest can be mended, from the head. */
    GAP,
    /** The head's state is not its newest version's. Nothing says which is right. */
    HEAD_DIFFERS,
    /** Times come from a clock that was far ahead. Can be mended for a record's versions. */
    FUTURE_TIME,
    /** Items remain whose head is gone, or has gone back to before them. Nothing says why. */
    ORPHANED,
    /** Other code has replaced version items that the library wrote. */
    OVERWRITTEN,
    /** The record cannot be read, or its index keys cannot be computed. */
    UNREADABLE
  }
}
