package dev.headway.engine.heads;

import dev.headway.engine.history.HistoryJob;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Knows which of the entries on a record's head have items, and so may leave it (rule 1). */
public final class CarriedEntries {
  private Map<Object, HistoryJob> jobs = Map.of();

  /** Returns those of a head's entries that are not known to have items. */
  public <E extends Entry> List<E> unstored(List<E> entries) {
    List<E> unstored = new ArrayList<>();
    for (E entry : entries) {
      HistoryJob job = jobs.get(entry.name());
      if (job == null || !job.isDone()) {
        unstored.add(entry);
      }
    }
    return unstored;
  }

  /**
   * Sees to it that everything on {@code head} gets its item, and forgets what has left it.
   *
   * @param own the entries that this instance has just committed
   * @param ownJob what writes those
   * @param check starts a job for the entries that other writers left
   */
  void follow(
      Head head, List<Entry> own, HistoryJob ownJob, Function<List<Entry>, HistoryJob> check) {
    Map<Object, HistoryJob> next = new LinkedHashMap<>();
    own.forEach(entry -> next.put(entry.name(), ownJob));
    List<Entry> inherited = new ArrayList<>();
    for (List<? extends Entry> entries : List.of(head.carried(), head.carriedMarkers())) {
      for (Entry entry : entries) {
        if (next.computeIfAbsent(entry.name(), jobs::get) == null) {
          inherited.add(entry);
        }
      }
    }
    HistoryJob job = check.apply(inherited);
    inherited.forEach(entry -> next.put(entry.name(), job));
    jobs = next;
  }

  /** Forgets which entries have items. */
  void clear() {
    jobs = Map.of();
  }

  /** Returns the jobs for what is on the head. */
  List<HistoryJob> jobs() {
    return jobs.values().stream().distinct().toList();
  }
}
