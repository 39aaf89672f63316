package dev.headway.engine.history;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.time.Backoff;
import dev.headway.engine.time.Deadline;
import dev.headway.engine.time.Timing;
import dev.headway.errors.HeadwayException;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.Journal;
import dev.headway.port.RecordKey;
import dev.headway.port.StoreUnavailableException;
import dev.headway.port.Trim;
import dev.headway.port.VersionStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Shortens journals in the background, once the entries have their items (rule 23). Giving up loses
 * nothing: a later add starts another trim, and a full journal is taken over by a commit.
 */
public final class JournalTrimmer {
  private static final int MAX_ATTEMPTS = 4;

  /** The list elements that one update expression can remove. */
  private static final int MAX_ELEMENTS = 250;

  private final VersionStore store;
  private final HistoryWriter history;
  private final Timing timing;
  private final Map<RecordKey, CompletableFuture<Void>> underWay = new ConcurrentHashMap<>();

  public JournalTrimmer(VersionStore store, HistoryWriter history, Timing timing) {
    this.store = store;
    this.history = history;
    this.timing = timing;
  }

  /**
   * Starts trimming at most that many entries, unless this instance is trimming the record.
   *
   * @param looksFirst whether another trim has probably come between by then, so that a read is
   *     cheaper than a failed write
   * @param jobs starts what gives these entries their items
   */
  public void start(
      RecordKey key,
      Head head,
      int entries,
      boolean looksFirst,
      Function<List<Entry>, List<HistoryJob>> jobs) {
    int count = 0;
    for (int elements = 0; count < entries; count++) {
      elements += 1 + head.journal().entries().get(count).markers().size();
      if (elements > MAX_ELEMENTS) {
        break;
      }
    }
    if (count == 0 || underWay.putIfAbsent(key, new CompletableFuture<>()) != null) {
      return;
    }
    Trim trim = new Trim(key, head, count);
    var unused =
        history
            .await(jobs.apply(trim.dropped()))
            .whenComplete(
                (stored, failure) -> {
                  if (failure == null) {
                    timing
                        .scheduler()
                        .execute(
                            () -> send(trim, looksFirst ? 0 : 1, new Backoff(timing.random())));
                  } else {
                    end(key);
                  }
                });
  }

  /**
   * Waits for the trims that are under way, so that a process which is then frozen leaves none half
   * done.
   */
  public void flush(Deadline deadline) {
    timing.await(
        "flush",
        CompletableFuture.allOf(underWay.values().toArray(CompletableFuture<?>[]::new)),
        deadline.remaining());
  }

  /** Attempt 0 only reads the head. */
  private void send(Trim trim, int attempt, Backoff backoff) {
    Trim next = null;
    long pause = 0;
    try {
      if (attempt == 0 || !store.journals().orElseThrow().trim(trim, backoff.attemptTimeout())) {
        next = aimedAt(store.head(trim.key(), backoff.attemptTimeout()), trim);
      }
    } catch (StoreUnavailableException e) {
      timing.events().retried(e);
      next = trim;
      pause = backoff.failed(e);
    } catch (HeadwayException e) {
      // What keeps a trim from the head for good is reported to its next writer.
      timing.events().retried(e);
    } finally {
      Trim again = attempt < MAX_ATTEMPTS ? next : null;
      if (again == null) {
        end(trim.key());
      } else {
        timing
            .scheduler()
            .schedule(
                () -> timing.scheduler().execute(() -> send(again, attempt + 1, backoff)), pause);
      }
    }
  }

  /** Returns what is left of a trim that a shorter one may have overtaken; null if nothing is. */
  private static @Nullable Trim aimedAt(Head head, Trim lost) {
    List<Journal.Applied> entries = head.journal().entries();
    int count = entries.indexOf(lost.last()) + 1;
    boolean covered =
        count > 0
            && count < entries.size()
            && count <= lost.count()
            && head.token().commitId().equals(lost.seen().token().commitId())
            && entries
                .subList(0, count)
                .equals(
                    lost.seen().journal().entries().subList(lost.count() - count, lost.count()));
    return covered ? new Trim(lost.key(), head, count) : null;
  }

  private void end(RecordKey key) {
    requireNonNull(underWay.remove(key)).complete(null);
  }
}
