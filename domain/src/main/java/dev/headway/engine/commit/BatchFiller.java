package dev.headway.engine.commit;

import dev.headway.engine.heads.LeasedHeads;
import dev.headway.engine.outcome.MarkerLookup;
import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.pacing.Pacer;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.write.Answer;
import dev.headway.engine.write.Call;
import dev.headway.engine.write.Waiting;
import dev.headway.port.Marker;
import dev.headway.port.RecordKey;
import dev.headway.scheduling.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks the waiting calls for a batch, looks up their request ids, and runs their functions. */
final class BatchFiller {
  /** Slow functions end a batch early, so that the first of them does not wait for the last. */
  private static final long DECIDING_NANOS = Duration.ofMillis(20).toNanos();

  private final List<RecordKey> keys;
  private final LoopServices services;
  private final LeasedHeads heads;
  private final Pacer pacer;

  /**
   * The calls up to this arrival get a batch each, because the store has refused one of them for
   * good.
   */
  private long aloneThrough;

  BatchFiller(List<RecordKey> keys, LoopServices services, LeasedHeads heads, Pacer pacer) {
    this.keys = keys;
    this.services = services;
    this.heads = heads;
    this.pacer = pacer;
  }

  /**
   * Returns the calls that may join the batch: as many as it has room for, and one read of markers
   * covers.
   */
  List<Call<?>> candidates(Batch batch, Waiting waiting) {
    List<Call<?>> calls = new ArrayList<>();
    int withId = 0;
    boolean alone = waiting.calls().get(0).arrival() <= aloneThrough;
    int room = alone ? 1 - batch.size() : batch.room();
    long after = batch.lastArrival();
    for (Call<?> call : waiting.calls()) {
      if (call.arrival() > after) {
        if (calls.size() >= room
            || (call.write().request() != null && ++withId > Sizes.READ_BATCH)) {
          break;
        }
        calls.add(call);
      }
    }
    return calls;
  }

  /** Makes these calls go one by one, to find the one that the store refuses (rule 8). */
  void separate(List<Call<?>> calls) {
    aloneThrough = calls.get(calls.size() - 1).arrival();
  }

  /** Adds calls to the batch, and returns the answers of those that need none. */
  List<Answer<?>> fill(Batch batch, List<Call<?>> calls, @Nullable Throwable lastError) {
    Map<String, List<Marker>> used =
        calls.isEmpty() ? Map.of() : calls.get(0).context().call(() -> usedIds(calls));
    List<Answer<?>> answers = new ArrayList<>();
    Scheduler scheduler = services.timing().scheduler();
    long start = scheduler.nanoTime();
    services
        .functions()
        .run(
            keys,
            () -> {
              for (Call<?> call : calls) {
                if ((batch.size() > 0 && scheduler.nanoTime() - start > DECIDING_NANOS)
                    || !(call.hasEnded() || place(call, batch, used, answers, lastError))) {
                  return;
                }
              }
            });
    return answers;
  }

  /** Returns false if the call must wait for the next batch. */
  private boolean place(
      Call<?> call,
      Batch batch,
      Map<String, List<Marker>> used,
      List<Answer<?>> answers,
      @Nullable Throwable lastError) {
    RequestId request = call.write().request();
    List<Marker> markers = request == null ? null : used.get(request.id());
    if (request != null && markers != null) {
      // With some of its markers, the first attempt may have landed between two of the reads. And
      // the table may have gone back to a backup since a head that shows one was cached.
      if (markers.size() == keys.size()
          && (call.arrival() <= batch.confirmedThrough || !anyOnHead(markers))) {
        answers.add(call.replay(request, markers));
      } else {
        batch.addReplay(call.replay(request, markers));
      }
      return true;
    }
    if (!pacer.leavesTime(call.write().deadline())) {
      // Sent now, it would most likely end as unknown.
      answers.add(Answer.error(call, call.late(lastError)));
      return true;
    }
    return batch.add(call);
  }

  /**
   * Returns the markers, one from each record that has it, of those calls' ids that are not new.
   */
  private Map<String, List<Marker>> usedIds(List<Call<?>> calls) {
    Set<String> ids = new LinkedHashSet<>();
    for (Call<?> call : calls) {
      if (call.write().request() != null) {
        ids.add(call.write().request().id());
      }
    }
    return ids.isEmpty()
        ? Map.of()
        : heads.list().stream()
            .flatMap(
                cached ->
                    MarkerLookup.find(
                        cached.key(), cached.head(), ids, services.store(), pacer.attemptTimeout())
                        .stream())
            .collect(Collectors.groupingBy(Marker::requestId));
  }

  private boolean anyOnHead(List<Marker> markers) {
    return heads.list().stream()
        .anyMatch(cached -> !Collections.disjoint(cached.head().carriedMarkers(), markers));
  }
}
