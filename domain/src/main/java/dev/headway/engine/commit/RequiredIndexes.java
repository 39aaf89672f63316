package dev.headway.engine.commit;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.time.Deadline;
import dev.headway.errors.DeadlineExceededException;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import dev.headway.state.Attributes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The indexes that every writer of a type must keep, because a repair has filled them. They are
 * listed on a head of their own, which an instance reads once, before its first write of the type.
 */
public final class RequiredIndexes {
  /** The type of the heads that hold the lists. */
  public static final String TYPE = "hw_indexes";

  private static final String LIST = "indexes";
  private static final long DOUBT_NANOS = Duration.ofMinutes(1).toNanos();

  private record TypeName(RecordKey.Kind kind, String name) {}

  private final ConcurrentMap<TypeName, OfType> types = new ConcurrentHashMap<>();

  RequiredIndexes() {}

  /** Returns the list of one type. */
  public OfType of(RecordKey.Kind kind, String type) {
    return types.computeIfAbsent(new TypeName(kind, type), OfType::new);
  }

  /** Returns the lists that writes of these records need, and that have not been read. */
  List<OfType> unread(List<RecordKey> keys) {
    return keys.stream()
        .filter(key -> key.kind() != RecordKey.Kind.ARTIFACT && !key.type().equals(TYPE))
        .map(key -> of(key.kind(), key.type()))
        .filter(OfType::isDue)
        .distinct()
        .toList();
  }

  /** The list of one type. Of all who need it at once, one reads it and the others wait. */
  public static final class OfType {
    final RecordKey key;
    private volatile @Nullable Attributes shardsByIndex;
    private volatile boolean due = true;
    private long doubtedAt;
    private CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);

    private OfType(TypeName type) {
      key = new RecordKey(TYPE, type.kind.name() + '#' + type.name);
    }

    /** Returns each required index's name with its number of shards. The list has been read. */
    public Attributes get() {
      return requireNonNull(shardsByIndex);
    }

    /**
     * Makes the next write read the list again. A refusal does, so that it ends once the index is
     * released.
     */
    public void forget() {
      due = true;
    }

    /**
     * Notes a head that is in an index which this instance neither declares nor knows as required.
     * While that goes on, the list is read again each minute.
     */
    public synchronized void doubt(long now) {
      if (doubtedAt == 0 || now - doubtedAt > DOUBT_NANOS) {
        due |= doubtedAt != 0;
        doubtedAt = now | 1;
      }
    }

    boolean isDue() {
      return due;
    }

    /** Reads the list if need be, for a write that does not go through the commit loop. */
    public void load(Engine engine, Object subject, Deadline deadline) {
      while (due) {
        if (startReading()) {
          try {
            found(engine.request(subject, deadline, timeout -> engine.store().head(key, timeout)));
          } finally {
            endReading();
          }
        } else if (!engine.timing().await(subject, reading(), deadline.remaining())) {
          throw new DeadlineExceededException(
              subject + ": the store did not answer within " + deadline, null);
        }
      }
    }

    /** Changes the stored list, and this instance's. */
    public void change(Engine engine, UnaryOperator<Attributes> change) {
      Change<Attributes> write =
          drafts -> {
            Draft draft = drafts.get(0);
            Attributes before = listed(draft.current());
            Attributes after = change.apply(before);
            StoredVersion next =
                new StoredVersion(
                    key,
                    1,
                    engine.timing().now(),
                    draft.commitId(),
                    Attributes.EMPTY.with(LIST, after));
            return Verdict.of(
                after.equals(before) ? new Effect.Keep() : new Effect.Replace(next, List.of()),
                () -> after);
          };
      Attributes stored = engine.run(key, write, engine.timing().deadline());
      synchronized (this) {
        shardsByIndex = stored;
        due = false;
      }
    }

    /** Returns whether the caller is to read it, and then to call {@link #endReading}. */
    synchronized boolean startReading() {
      boolean start = due && reading.isDone();
      if (start) {
        reading = new CompletableFuture<>();
      }
      return start;
    }

    synchronized void found(Head head) {
      if (due) {
        shardsByIndex = listed(head.newest());
        due = false;
      }
    }

    void endReading() {
      reading().complete(null);
    }

    synchronized CompletableFuture<Void> reading() {
      return reading;
    }

    private static Attributes listed(@Nullable StoredVersion newest) {
      return newest != null && newest.state().get(LIST) instanceof Attributes list
          ? list
          : Attributes.EMPTY;
    }
  }
}
