package dev.headway.engine.indexes;

import dev.headway.engine.Engine;
import dev.headway.engine.heads.OwnTypes;
import dev.headway.engine.heads.SharedRead;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.Verdict;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The indexes that every writer of a type must keep, because a repair has filled them. They are
 * listed on a head of their own, which an instance reads before its first write of the type.
 */
public final class RequiredIndexes {

  private static final String LIST = "indexes";
  private static final long RECHECK_NANOS = Duration.ofMinutes(1).toNanos();

  private record TypeName(RecordKey.Kind kind, String name) {}

  private final ConcurrentMap<TypeName, OfType> types = new ConcurrentHashMap<>();

  /** Returns the list of one type. */
  public OfType of(RecordKey.Kind kind, String type) {
    return types.computeIfAbsent(new TypeName(kind, type), OfType::new);
  }

  /** Returns an empty list that is never read, for artifacts. */
  public static OfType none() {
    return new OfType(new TypeName(RecordKey.Kind.ARTIFACT, ""));
  }

  /** Returns the lists that writes of these records need, and that are still to be read. */
  public List<SharedRead> unread(List<RecordKey> keys) {
    List<SharedRead> unread = new ArrayList<>(0);
    for (RecordKey key : keys) {
      SharedRead list =
          key.kind() == RecordKey.Kind.ARTIFACT || OwnTypes.contains(key.type())
              ? null
              : of(key.kind(), key.type()).read;
      if (list != null && list.isDue() && !unread.contains(list)) {
        unread.add(list);
      }
    }
    return unread;
  }

  /** The list of one type. */
  public static final class OfType {
    private final SharedRead read;
    private long uncheckedSince;

    private OfType(TypeName type) {
      read = new SharedRead(new RecordKey(OwnTypes.INDEXES, type.kind.name() + '#' + type.name));
    }

    /** Returns each required index's name with its number of shards, as last read. */
    public Attributes get() {
      return listed(read.newest());
    }

    /**
     * Makes the next write read the list again. A refusal does, so that it ends once the index is
     * released.
     */
    public void forget() {
      read.expire();
    }

    /**
     * Notes a head that is in an index which this instance does not declare. While that goes on,
     * the list is read again each minute.
     */
    synchronized void metUndeclared(long now) {
      if (uncheckedSince != 0 && now - uncheckedSince > RECHECK_NANOS) {
        read.expire();
        uncheckedSince = 0;
      }
      uncheckedSince = uncheckedSince == 0 ? now | 1 : uncheckedSince;
    }

    /** Reads the list if need be, for a call that does not go through the commit loop. */
    public void load(Engine engine, Object subject, Deadline deadline) {
      while (read.isDue()) {
        if (read.startReading()) {
          try {
            read.found(
                engine.request(
                    subject, deadline, timeout -> engine.store().head(read.key(), timeout)));
          } finally {
            read.endReading();
          }
        } else if (!engine.timing().await(subject, read.reading(), deadline.remaining())) {
          throw new DeadlineExceededException(
              subject + ": the store did not answer within " + deadline, null);
        }
      }
    }

    /** Changes the stored list, and this instance's. */
    public void change(Engine engine, UnaryOperator<Attributes> change) {
      Change<StoredVersion> write =
          drafts -> {
            Draft draft = drafts.get(0);
            Attributes before = listed(draft.current());
            Attributes after = change.apply(before);
            StoredVersion next =
                new StoredVersion(
                    read.key(),
                    1,
                    engine.timing().now(),
                    draft.commitId(),
                    Attributes.EMPTY.with(LIST, after));
            return Verdict.of(
                after.equals(before) ? new Effect.Keep() : new Effect.Replace(next, List.of()),
                () -> next);
          };
      StoredVersion stored = engine.run(read.key(), write, engine.timing().deadline());
      read.written(stored);
    }

    private static Attributes listed(@Nullable StoredVersion newest) {
      return newest != null && newest.state().get(LIST) instanceof Attributes list
          ? list
          : Attributes.EMPTY;
    }
  }
}
