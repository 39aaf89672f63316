package dev.headway.engine.heads;

import static java.util.Objects.requireNonNull;

import dev.headway.engine.history.HistoryJob;
import dev.headway.port.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Knows which of the entries on a record's head have items, and so may leave it (rule 1). */
public final class CarriedEntries {
  /** After a restore from a backup, one name can stand for another commit's entry. */
  private record Name(Object name, String commitId) {
    Name(Entry entry) {
      this(entry.name(), entry.commitId());
    }
  }

  private Map<Name, HistoryJob> jobs = new LinkedHashMap<>();

  /** Returns those of a head's entries that are not known to have items. */
  public <E extends Entry> List<E> unstored(List<E> entries) {
    List<E> unstored = new ArrayList<>();
    for (E entry : entries) {
      HistoryJob job = jobs.get(new Name(entry));
      if (job == null || !job.isDone()) {
        unstored.add(entry);
      }
    }
    return unstored;
  }

  /** Notes what writes the entries that this instance has just committed. */
  void add(List<Entry> own, HistoryJob job) {
    own.forEach(entry -> jobs.put(new Name(entry), job));
  }

  /** Forgets the entries that are not among those on a head. */
  void retain(List<Entry> onHead) {
    Map<Name, HistoryJob> kept = new LinkedHashMap<>();
    onHead.forEach(entry -> kept.computeIfAbsent(new Name(entry), jobs::get));
    jobs = kept;
  }

  /**
   * Returns the jobs that give these entries their items.
   *
   * @param check starts a job for those that other writers left
   */
  List<HistoryJob> store(List<Entry> entries, Function<List<Entry>, HistoryJob> check) {
    List<Entry> inherited =
        entries.stream().filter(entry -> !jobs.containsKey(new Name(entry))).toList();
    add(inherited, check.apply(inherited));
    return entries.stream()
        .map(entry -> requireNonNull(jobs.get(new Name(entry))))
        .distinct()
        .toList();
  }

  /** Forgets which entries have items. */
  void clear() {
    jobs = new LinkedHashMap<>();
  }
}
