package dev.headway.port;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One atomic step of a record: if its head is still {@code base}, it becomes {@code next}. A commit
 * that adds no version is a fence: it keeps other commits on that base from landing. One whose two
 * heads are equal only checks the condition.
 *
 * @param key the record
 * @param base the head that the commit was decided on
 * @param next the head that it leaves; its token holds this commit's id
 * @param entries what must be stored atomically with the head; empty if the head carries it all
 * @param messages a conversation's messages, likewise. One whose revision is not met is a conflict
 * @param activity what a conversation's last activity becomes, unless the stored one is later. That
 *     moves without commits, so the one in {@code next} is never stored
 * @param whileIdle whether a conversation's last activity must also be as in {@code base}
 */
public record Commit(
    RecordKey key,
    Head base,
    Head next,
    List<Entry> entries,
    List<MessageWrite> messages,
    @Nullable Instant activity,
    boolean whileIdle) {
  /** Copies the lists. */
  public Commit {
    entries = List.copyOf(entries);
    messages = List.copyOf(messages);
  }

  /** Creates a commit that has nothing of a conversation's. */
  public Commit(RecordKey key, Head base, Head next, List<Entry> entries) {
    this(key, base, next, entries, List.of(), null, false);
  }

  /** Returns whether it changes the head, and does not just check it. */
  public boolean writes() {
    return !next.token().equals(base.token());
  }

  /** Returns whether its condition on the head holds. */
  public boolean holdsOn(Head stored) {
    return stored.token().equals(base.token())
        && (!whileIdle
            || Objects.equals(
                stored.state().get(Summary.LAST_ACTIVITY),
                base.state().get(Summary.LAST_ACTIVITY)));
  }

  /**
   * Returns the head that it leaves, given the stored one: {@code next}, with a conversation's
   * activity.
   */
  public Head applyTo(Head stored) {
    if (key.kind() != RecordKey.Kind.CONVERSATION) {
      return next;
    }
    Summary summary =
        new Summary(next.state())
            .with(Summary.LAST_ACTIVITY, stored.state().get(Summary.LAST_ACTIVITY));
    return next.withState((activity == null ? summary : summary.advancedTo(activity)).state());
  }
}
