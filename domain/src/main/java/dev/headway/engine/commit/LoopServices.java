package dev.headway.engine.commit;

import dev.headway.engine.heads.HeadCache;
import dev.headway.engine.heads.SharedRead;
import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.history.JournalTrimmer;
import dev.headway.engine.outcome.DecidingVersion;
import dev.headway.engine.pacing.Pacer;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.RunningFunctions;
import dev.headway.port.HistoryMode;
import dev.headway.port.RecordKey;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What all the commit loops of one instance share.
 *
 * @param prerequisites gives what is still to be read before these records can be written
 */
public record LoopServices(
    Storage storage,
    VersionStore store,
    Timing timing,
    HeadCache cache,
    CommitMemory memory,
    Supplier<Pacer> pacers,
    HistoryWriter history,
    JournalTrimmer trimmer,
    RunningFunctions functions,
    Function<List<RecordKey>, List<SharedRead>> prerequisites,
    DecidingVersion.Owners owners) {
  /**
   * Returns whether adds can take the shortcut. In transaction mode no version may lack its item.
   */
  boolean takesAdds() {
    return store.historyMode() == HistoryMode.AFTER_UPDATE && store.journals().isPresent();
  }
}
