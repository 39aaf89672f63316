package dev.headway.engine.write;

import dev.headway.engine.time.Deadline;
import dev.headway.port.Marker;
import dev.headway.port.StoredVersion;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one write does to its records.
 *
 * @param <R> what its caller gets
 */
public interface Change<R> {
  /**
   * Decides on the records as they stand, on the library's thread. It may run many times, and
   * leaves the drafts alone. What it throws reaches the caller once that state has been confirmed.
   *
   * @param drafts one for each record, in the order of the write's keys
   */
  Verdict<R> decide(List<Draft> drafts);

  /**
   * Gives the first answer to a repeated request id. It runs on the caller's side, and may read.
   */
  default R replay(List<Marker> markers, Deadline deadline) {
    throw new IllegalStateException("this change takes no request id");
  }

  /**
   * Throws if the caller may not learn what became of a request id. It runs like {@link #replay}.
   */
  default void checkAccess(Deadline deadline) {}

  /** Returns whether the records probably do not exist, so that reading them first is a waste. */
  default boolean creates() {
    return false;
  }

  /** Returns whether its type keeps only its last versions. */
  default boolean prunes() {
    return false;
  }

  /** Returns whether its effect is likely to have a {@link Shortcut}. */
  default boolean mayAdd() {
    return false;
  }

  /**
   * Gives the result of a shortcut that has landed. It runs on the caller's side.
   *
   * @param version the one with that number; null if it is pruned already
   */
  default R added(long number, @Nullable StoredVersion version) {
    throw new IllegalStateException("this change has no shortcut");
  }

  /** Returns the change of one record whose result is its effect. */
  static Change<Effect> of(Function<Draft, Effect> decide) {
    return drafts -> {
      Effect effect = decide.apply(drafts.get(0));
      return Verdict.of(effect, () -> effect);
    };
  }

  /** Returns the same change with another form of its result. */
  default <S> Change<S> map(Function<R, S> form) {
    Change<R> inner = this;
    return new Change<>() {
      @Override
      public Verdict<S> decide(List<Draft> drafts) {
        Verdict<R> verdict = inner.decide(drafts);
        return new Verdict<>(verdict.effects(), () -> form.apply(verdict.answer().get()));
      }

      @Override
      public S replay(List<Marker> markers, Deadline deadline) {
        return form.apply(inner.replay(markers, deadline));
      }

      @Override
      public void checkAccess(Deadline deadline) {
        inner.checkAccess(deadline);
      }

      @Override
      public boolean creates() {
        return inner.creates();
      }

      @Override
      public boolean prunes() {
        return inner.prunes();
      }
    };
  }
}
