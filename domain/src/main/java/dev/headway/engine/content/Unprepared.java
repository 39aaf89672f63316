package dev.headway.engine.content;

import dev.headway.engine.time.Deadline;
import dev.headway.errors.HeadwayException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Thrown by a change that cannot decide until slow work is done, such as an upload. Its caller does
 * that work outside the queue, where it holds nobody up (rule 9), and makes the write again. Users
 * never see it.
 */
public final class Unprepared extends HeadwayException {
  private final transient Consumer<Deadline> work;

  public Unprepared(Consumer<Deadline> work) {
    super("the write is not prepared", null);
    this.work = work;
  }

  /** Repeats an attempt, with the work that each asks for, until it has a result. */
  public static <R> R untilPrepared(Deadline deadline, Supplier<R> attempt) {
    while (true) {
      try {
        return attempt.get();
      } catch (Unprepared e) {
        e.work.accept(deadline);
      }
    }
  }
}
