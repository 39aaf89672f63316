package dev.headway.inmemory;

import dev.headway.port.Add;
import dev.headway.port.CommitResult;
import dev.headway.port.Head;
import dev.headway.port.JournalStore;
import dev.headway.port.RecordKey;
import dev.headway.port.Trim;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A {@link JournalStore} in memory. */
record MemoryJournals(MemoryTable table, Mishaps mishaps) implements JournalStore {
  @Override
  public CommitResult add(Add add, Duration timeout) {
    return mishaps.commit(
        () -> add(add), () -> fence(add.key(), add.seen().token().turn(), timeout));
  }

  private CommitResult add(Add add) {
    RecordItems items = table.reading(add.key());
    synchronized (items) {
      if (!add.holdsOn(items.head)) {
        mishaps.conflicts.increment();
        return new CommitResult.Conflict(Map.of(add.key(), items.head), false);
      }
      table.moveOn(
          add.key(), items, items.head.after(List.of(add.addition()), items.head.token().turn()));
      return new CommitResult.Added(items.head);
    }
  }

  @Override
  public boolean trim(Trim trim, Duration timeout) {
    RecordItems items = table.reading(trim.key());
    synchronized (items) {
      boolean holds = trim.holdsOn(items.head);
      if (holds) {
        items.head = trim.applyTo(items.head);
      }
      return holds;
    }
  }

  @Override
  public Head fence(RecordKey key, long turn, Duration timeout) {
    RecordItems items = table.reading(key);
    synchronized (items) {
      if (items.head.exists() && items.head.token().turn() == turn) {
        items.head = items.head.fenced();
      }
      return items.head;
    }
  }

  @Override
  public Head markedClaim(RecordKey key, Duration timeout) {
    RecordItems items = table.reading(key);
    synchronized (items) {
      if (items.head.exists()) {
        items.head = items.head.claimedWithMark();
      }
      return items.head;
    }
  }
}
