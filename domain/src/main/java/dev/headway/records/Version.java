package dev.headway.records;

import dev.headway.errors.NotFoundException;
import dev.headway.errors.UnreadableStateException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a record. Immutable as far as its state is.
 *
 * @param <T> the state's type
 */
public final class Version<T> {
  /** What a version is. */
  public enum Status {
    /** It gave the record a state. */
    LIVE,
    /** It deleted the record. Its state is the last one before that. */
    DELETED,
    /** It erased the record and all earlier versions, and has no state. */
    ERASED,
    /** Retention or an erase has removed it. Only its number is left. */
    PRUNED
  }

  private final String id;
  private final long number;
  private final Status status;
  private final @Nullable Instant time;
  private final @Nullable T state;
  private final Note note;
  private final boolean replay;

  /**
   * Creates a version. The time is null only if it is pruned, and the state if it is erased too.
   */
  public Version(
      String id,
      long number,
      Status status,
      @Nullable Instant time,
      @Nullable T state,
      Note note,
      boolean replay) {
    this.id = id;
    this.number = number;
    this.status = status;
    this.time = time;
    this.state = state;
    this.note = note;
    this.replay = replay;
  }

  /** Returns the record's id, or the artifact's name. */
  public String id() {
    return id;
  }

  /** Returns its number. Numbers start at 1, have no gaps and never restart. */
  public long number() {
    return number;
  }

  /** Returns what it is. */
  public Status status() {
    return status;
  }

  /**
   * Returns when it was written, in whole milliseconds and never before the version before it; the
   * epoch if other code wrote it.
   *
   * @throws NotFoundException if it is pruned
   */
  public Instant time() {
    return present(time, "time");
  }

  /**
   * Returns the state.
   *
   * @throws NotFoundException if it is erased or pruned
   * @throws UnreadableStateException if an add returned it, and the type rejects the sum of all
   *     adds; or if it is a change's previous version, and does not fit the type
   */
  public T state() {
    return present(state, "state");
  }

  /** Returns who wrote it, why, and what the change was, as far as the write said so. */
  public Note note() {
    return note;
  }

  /** Returns whether a write found its request id used, and returned this first answer. */
  public boolean replay() {
    return replay;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Version<?> that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return "Version" + parts();
  }

  private List<@Nullable Object> parts() {
    return Arrays.asList(id, number, status, time, state, note, replay);
  }

  private <V> V present(@Nullable V value, String what) {
    if (value == null && (status == Status.LIVE || status == Status.DELETED)) {
      throw new UnreadableStateException(
          id
              + ": version "
              + number
              + " was written, but has a state that its type rejects, as it can with other processes' adds; reading that version gives the cause",
          null);
    }
    if (value == null) {
      throw new NotFoundException(
          id
              + ": version "
              + number
              + " is "
              + status
              + " and has no "
              + what
              + "; check status() first",
          null);
    }
    return value;
  }
}
