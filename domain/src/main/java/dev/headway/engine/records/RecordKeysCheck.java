package dev.headway.engine.records;

import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.maintenance.IndexCheck;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.util.Set;

/** Compares a record's index keys with the declared ones. */
record RecordKeysCheck(IndexedType type) implements IndexCheck {
  @Override
  public boolean isStale(RecordKey key, Head head, ReadRate rate) {
    return !Set.copyOf(type.due(head.newest(), head.indexed())).equals(Set.copyOf(head.indexed()));
  }

  /** It always writes: other code may have changed a key that the cached head shows as right. */
  @Override
  public void repair(RecordKey key) {
    Change<Effect> reindex =
        Change.of(
            draft -> {
              StoredVersion newest = draft.current();
              return newest == null
                  ? new Effect.Keep()
                  : new Effect.Replace(newest, type.due(newest, draft.indexed()));
            });
    type.engine().run(key, reindex, type.engine().timing().deadline());
  }
}
