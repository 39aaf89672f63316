package dev.headway.engine.commit;

import dev.headway.engine.time.Batches;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Fanout;
import dev.headway.engine.time.Timing;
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
 * @param ports where the data is
 * @param timing clock, threads and deadlines
 * @param committer the write path
 * @param settlement the answers to unknown outcomes
 */
public record Engine(Ports ports, Timing timing, Committer committer, Settlement settlement) {
  private static final int PARALLEL_READS = 8;

  /** Assembles the parts; see {@link Committer} for the limits. */
  public static Engine of(Storage storage, Timing timing, long cacheBytes, int maxWaiting) {
    Ports ports = new Ports(storage.versions(), storage.conversations(), storage::syncClock);
    Committer committer = new Committer(ports, timing, cacheBytes, maxWaiting);
    return new Engine(ports, timing, committer, new Settlement(ports, committer, timing));
  }

  /** Returns the port for versions. */
  public VersionStore store() {
    return ports.versions();
  }

  /** Makes a request on a caller's behalf, again and again until it is answered or time is up. */
  public <T> T request(Object subject, Deadline deadline, Function<Duration, T> request) {
    committer.checkOpen(subject);
    return timing.retry(subject, deadline, request);
  }

  /** Reads a record's head for a user, so never from the cache. */
  public Head head(RecordKey key, Deadline deadline) {
    committer.checkRead(key);
    return timing.retry(key, deadline, timeout -> store().head(key, timeout));
  }

  /** Reads any number of heads, in batches. */
  public Map<RecordKey, Head> heads(Collection<RecordKey> keys, Deadline deadline) {
    List<RecordKey> distinct = keys.stream().distinct().toList();
    distinct.forEach(committer::checkRead);
    List<Head> heads =
        Fanout.map(
                timing,
                "a batch read",
                Batches.of(distinct, VersionStore.READ_BATCH),
                PARALLEL_READS,
                batch ->
                    timing.retry(batch.get(0), deadline, timeout -> store().heads(batch, timeout)))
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
          ports.syncClock().accept(timeout);
          return timing.clock().instant();
        });
  }

  /** Returns which indexes the writers of each type must keep. */
  public RequiredIndexes requiredIndexes() {
    return committer.requiredIndexes();
  }

  /** Makes a write that has no options. */
  public <R> R run(RecordKey key, Change<R> change, Deadline deadline) {
    return committer.run(new Write<>(List.of(key), change, null, deadline));
  }
}
