package dev.headway.engine.pacing;

import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.port.Add;
import dev.headway.port.Head;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every choice of timing in one commit loop. None affects what is committed, only how fast and how
 * fairly. Records are named by their place in the list given to {@link #begin}.
 */
public interface Pacer {
  /** Where a head that is not known is to come from. */
  enum Source {
    /** A read, unless the write creates the record and none has been seen. */
    GUESS_OR_READ,
    READ,
    /** A claim, which also fails the next commit of the process that keeps winning (rule 11). */
    CLAIM,

    /** A claim that the head shows until it is used, so that others wait for its slow writer. */
    MARKED_CLAIM;

    /** Returns whether it is either kind of claim. */
    public boolean claims() {
      return this == CLAIM || this == MARKED_CLAIM;
    }
  }

  /**
   * How long the items of what a head carries may wait for others to share a request, in
   * nanoseconds.
   *
   * @param write for the commit's own entries
   * @param check for those of other writers, who have probably written them by then
   */
  record HistoryDelay(long write, long check) {}

  /**
   * What to do in the background after an add.
   *
   * @param writeDelay as in {@link HistoryDelay}
   * @param entriesToTrim mostly 0
   * @param trimLooksFirst whether to read the head again before that trim
   */
  record AfterAdd(long writeDelay, int entriesToTrim, boolean trimLooksFirst) {}

  /** Returns what makes the pacers of one instance. */
  static Supplier<Pacer> factory(Timing timing) {
    InstancePacing shared = new InstancePacing();
    return () -> new AdaptivePacer(timing, shared);
  }

  /** Starts on records that the loop has just leased. */
  void begin(List<RecordPacing> records);

  /**
   * Returns whether a cached head is likely enough to be current to commit on it without a read; or
   * recent enough, if the write is {@code adding}.
   */
  boolean trustsCache(int record, boolean known, boolean adding);

  Source source(int record);

  /** Notes the head that the store gave, where {@code remembered} was the last one seen. */
  void obtained(int record, Source source, Head remembered, Head found);

  /**
   * Returns the pause before the heads are obtained again, if those just read show that it is still
   * another process's turn.
   */
  Optional<Pause> awaitTurn(int queued, Deadline firstInQueue);

  /** Notes how many calls are waiting as a batch begins. */
  void batchBegins(int queued);

  /** Returns whether a commit that is sent now is likely to be answered before the deadline. */
  boolean leavesTime(Deadline deadline);

  /** Returns whether waiting for history items would lose this process its turn. */
  boolean isContended(int record);

  /** Returns how long the next request may take. */
  Duration attemptTimeout();

  /** Notes how long it took from deciding on a commit to the store's answer. */
  void answered(long nanos);

  /** Notes that a commit on that head has landed. */
  HistoryDelay won(int record, Head base);

  /** Returns the pause after a commit for {@code answered} of the {@code queued} calls. */
  Pause afterWin(int queued, int answered);

  /** Notes that a commit on {@code base} has failed, because the head is {@code found}. */
  void lost(int record, Head base, Head found);

  /**
   * Returns the pause after that, before the heads are obtained again; empty to decide again at
   * once, on the heads that were found.
   */
  Optional<Pause> afterLoss(Deadline firstInQueue);

  /**
   * Notes a commit or an add that was rejected for that cause, and returns whether to obtain the
   * heads again before the next.
   */
  boolean startsOver(Throwable cause, boolean add);

  /** Returns how many versions of other writers an add may land behind. */
  long addLead();

  /** Returns whether this is likely to do better than a commit of the same adds. */
  boolean prefersShortcut(Add add);

  /**
   * Returns the pause before the heads are obtained again, if an add should not be sent yet, or a
   * commit not without a claim.
   */
  Optional<Pause> beforeSending(boolean add, Deadline firstInQueue);

  /** Returns whether the heads come from a claim that is still to be used. */
  boolean hasClaimed();

  /** Notes an add that has landed, where {@code head} is that of then or later. */
  AfterAdd added(Add add, Head head);

  /** Notes that an add has failed, because the head is {@code found}. */
  void addLost(Add add, Head found);

  /** Returns the pause after a request that failed in a way that may pass. */
  Pause afterFailure(@Nullable Throwable cause);

  /** Notes that the store answers. */
  void succeeded();
}
