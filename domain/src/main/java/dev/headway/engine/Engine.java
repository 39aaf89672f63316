package dev.headway.engine;

import dev.headway.engine.commit.CommitLoop;
import dev.headway.engine.commit.CommitMemory;
import dev.headway.engine.commit.LoopServices;
import dev.headway.engine.heads.HeadCache;
import dev.headway.engine.heads.SharedRead;
import dev.headway.engine.history.HistoryWriter;
import dev.headway.engine.history.JournalTrimmer;
import dev.headway.engine.history.LateDeletions;
import dev.headway.engine.outcome.DecidingVersion;
import dev.headway.engine.outcome.Settlement;
import dev.headway.engine.pacing.Pacer;
import dev.headway.engine.queue.WriteQueues;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.time.Batches;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Fanout;
import dev.headway.engine.time.Timing;
import dev.headway.engine.write.Change;
import dev.headway.engine.write.Effect;
import dev.headway.engine.write.RunningFunctions;
import dev.headway.engine.write.Write;
import dev.headway.port.ConversationIndex;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.Storage;
import dev.headway.port.VersionStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The working parts of one instance, which every handle shares.
 *
 * @param storage where the data is
 * @param store its port for versions
 * @param conversations its port for conversations
 * @param timing clock, threads and deadlines
 * @param writes the way in for writes
 * @param cache the heads that writes start from
 * @param history the background writer
 * @param trimmer shortens journals in the background
 * @param lateDeletions repeats deletions in the background
 * @param functions users' functions that are running
 * @param owners finds a version's owner where a feature stores it in no version item
 */
public record Engine(
    Storage storage,
    VersionStore store,
    ConversationIndex conversations,
    Timing timing,
    WriteQueues writes,
    HeadCache cache,
    HistoryWriter history,
    JournalTrimmer trimmer,
    LateDeletions lateDeletions,
    RunningFunctions functions,
    DecidingVersion.Owners owners) {
  private static final int PARALLEL_READS = 8;

  /**
   * The limits of an engine, and what the features add to its commit loop.
   *
   * @param cacheBytes the heap for cached heads
   * @param maxWaiting the most writes under way
   * @param prerequisites gives what is still to be read before these records can be written
   * @param owners see {@link Engine#owners}
   */
  public record Settings(
      long cacheBytes,
      int maxWaiting,
      Function<List<RecordKey>, List<SharedRead>> prerequisites,
      DecidingVersion.Owners owners) {}

  /** Puts the parts together. */
  public static Engine of(Storage storage, Timing timing, Settings settings) {
    VersionStore store = storage.versions();
    HistoryWriter history = new HistoryWriter(store, timing);
    JournalTrimmer trimmer = new JournalTrimmer(store, history, timing);
    RunningFunctions functions = new RunningFunctions(timing.scheduler());
    HeadCache cache = new HeadCache(settings.cacheBytes);
    LoopServices services =
        new LoopServices(
            storage,
            store,
            timing,
            cache,
            new CommitMemory(Runtime.getRuntime().maxMemory()),
            Pacer.factory(timing),
            history,
            trimmer,
            functions,
            settings.prerequisites,
            settings.owners);
    WriteQueues writes =
        new WriteQueues(
            timing,
            functions,
            history::lastError,
            settings.maxWaiting,
            queue ->
                new QueueWorker(queue, new CommitLoop(queue.keys(), services), timing.scheduler()));
    return new Engine(
        storage,
        store,
        storage.conversations(),
        timing,
        writes,
        cache,
        history,
        trimmer,
        new LateDeletions(timing),
        functions,
        settings.owners);
  }

  /** Returns the way to settle unknown outcomes. */
  public Settlement settlement() {
    return new Settlement(
        store,
        owners,
        timing,
        this::head,
        (key, deadline) -> run(key, Change.of(draft -> new Effect.Fence()), deadline));
  }

  /** Refuses a read on a closed instance, or from inside a function that is updating the record. */
  public void checkRead(RecordKey key) {
    writes.checkOpen(key);
    functions.refuseInside(key, key::equals);
  }

  /** Refuses a call that waits for all writes from inside one of them. */
  public void checkOutsideFunctions(String call) {
    functions.refuseInside(call, key -> true);
  }

  /** Makes a request on a caller's behalf, again and again until it is answered or time is up. */
  public <T> T request(Object subject, Deadline deadline, Function<Duration, T> request) {
    writes.checkOpen(subject);
    return timing.retry(subject, deadline, request);
  }

  /** Reads a record's head for a user, so never from the cache. */
  public Head head(RecordKey key, Deadline deadline) {
    checkRead(key);
    return timing.retry(key, deadline, timeout -> store.head(key, timeout));
  }

  /** Reads any number of heads, in batches. */
  public Map<RecordKey, Head> heads(Collection<RecordKey> keys, Deadline deadline) {
    List<RecordKey> distinct = keys.stream().distinct().toList();
    distinct.forEach(this::checkRead);
    List<Head> heads =
        Fanout.map(
                timing,
                "a batch read",
                Batches.of(distinct, Sizes.READ_BATCH),
                PARALLEL_READS,
                batch ->
                    timing.retry(batch.get(0), deadline, timeout -> store.heads(batch, timeout)))
            .stream()
            .flatMap(List::stream)
            .toList();
    Map<RecordKey, Head> byKey = new LinkedHashMap<>();
    distinct.forEach(key -> byKey.put(key, heads.get(byKey.size())));
    return byKey;
  }

  /** Returns the time for a write that does not go through the commit loop. */
  public Instant time(Object subject, Deadline deadline) {
    return request(
        subject,
        deadline,
        timeout -> {
          storage.syncClock(timeout);
          return timing.clock().instant();
        });
  }

  /** Makes a write that has no options. */
  public <R> R run(RecordKey key, Change<R> change, Deadline deadline) {
    return writes.run(new Write<>(List.of(key), change, null, deadline, 0));
  }

  /** Waits for the history items of the writes that have been acknowledged. */
  public void flush(Deadline deadline) {
    checkOutsideFunctions("flush");
    history.flush(deadline);
    trimmer.flush(deadline);
    lateDeletions.flush(deadline);
  }
}
