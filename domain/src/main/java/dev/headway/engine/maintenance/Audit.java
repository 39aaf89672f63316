package dev.headway.engine.maintenance;

import static java.util.Objects.requireNonNull;

import dev.headway.checks.Finding;
import dev.headway.engine.Engine;
import dev.headway.engine.indexes.IndexedType;
import dev.headway.engine.paging.Span;
import dev.headway.engine.time.BriefWait;
import dev.headway.engine.time.Timing;
import dev.headway.engine.versions.VersionItems;
import dev.headway.engine.versions.VersionSequence;
import dev.headway.internal.encoding.Delta;
import dev.headway.port.Entry;
import dev.headway.port.Head;
import dev.headway.port.RecordKey;
import dev.headway.port.StoredVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One check of one record's items against its head, safe beside its writers. */
public final class Audit {
  /** A record with more gaps than this has them counted, not listed. */
  private static final int MAX_GAPS = 20;

  private final Engine engine;
  private final RecordKey key;
  private final Head head;
  private final boolean mend;
  private final ReadRate rate;
  private final TimeMending times;
  private final VersionItems items;
  private final VersionSequence versions;
  private final List<Finding> findings = new ArrayList<>();
  private long expected;
  private long gaps;
  private long overwritten;
  private long firstOverwritten;

  private Audit(IndexedType type, RecordKey key, Head head, boolean mend, ReadRate rate) {
    this.engine = type.engine();
    this.times = new TimeMending(type, key, rate);
    this.key = key;
    this.head = head;
    this.mend = mend;
    this.rate = rate;
    this.items = new VersionItems(engine, key);
    this.versions = new VersionSequence(engine, key);
  }

  public static List<Finding> run(
      IndexedType type, RecordKey key, Head head, boolean mend, ReadRate rate) {
    Audit audit = new Audit(type, key, head, mend, rate);
    audit.checkUnwritten();
    audit.checkNumbers();
    audit.checkTimes();
    audit.checkLeftovers();
    audit.checkOrphans();
    return audit.findings;
  }

  private void checkUnwritten() {
    List<Entry> onHead = head.entries();
    onHead.removeIf(
        entry -> entry instanceof StoredVersion version && !versions.isKept(head, version));
    List<Entry> unwritten = items.missing(onHead);
    rate.count(
        onHead.size(), onHead.stream().mapToDouble(entry -> ReadRate.units(entry.data())).sum());
    if (!unwritten.isEmpty()) {
      restore(
          unwritten,
          Finding.Problem.UNWRITTEN,
          unwritten.size() + " carried versions or request ids have no item");
    }
  }

  private void checkNumbers() {
    StoredVersion newest = head.newest();
    if (newest == null) {
      return;
    }
    expected = head.floor();
    forEachSlice(head.floor(), head.latest(), slice -> slice.forEach(this::check));
    if (expected <= head.latest()) {
      checkGap(head.latest() - 1);
      if (!engine.timing().hasExpired(newest.expiresAt())
          && head.carried().stream().noneMatch(version -> version.number() == head.latest())
          && staysAway(head.latest())) {
        restore(List.of(newest), Finding.Problem.GAP, "version " + head.latest() + " has no item");
      }
    }
    if (overwritten > 0) {
      note(
          Finding.Problem.OVERWRITTEN,
          overwritten
              + " version items, from "
              + firstOverwritten
              + " on, lack their stamp or have another's",
          false);
    }
    if (gaps > MAX_GAPS) {
      note(Finding.Problem.GAP, (gaps - MAX_GAPS) + " more gaps", false);
    }
  }

  private void check(StoredVersion item) {
    checkGap(item.number() - 1);
    expected = item.number() + 1;
    times.see(item);
    if (isOverwritten(item) && overwritten++ == 0) {
      firstOverwritten = item.number();
    }
    // Other code may add attributes to a head, but not change those of its version.
    if (item.number() == head.latest()
        && Delta.between(head.state().normalised(), item.state().normalised()).set().size() > 0) {
      note(
          Finding.Problem.HEAD_DIFFERS,
          "the head's state is not that of version " + item.number(),
          false);
    }
  }

  private boolean isOverwritten(StoredVersion item) {
    return item.commitId().isEmpty()
        ? head.foreign().stream()
            .noneMatch(range -> range.first() <= item.number() && item.number() <= range.last())
        // What the head still carries is written again by its next writer.
        : item.number() == head.latest()
            && !head.carried().contains(head.newest())
            && requireNonNull(head.newest()).isNotOwnedBy(item.commitId());
  }

  private void checkTimes() {
    Stream.concat(head.carried().stream(), Stream.ofNullable(head.newest())).forEach(times::see);
    times
        .first()
        .ifPresent(
            first -> {
              if (mend) {
                times.mend();
              }
              note(
                  Finding.Problem.FUTURE_TIME,
                  "versions from " + first + " on have times from a clock that was far ahead",
                  mend);
            });
  }

  /** A transaction's items can appear before its head, so that is awaited. */
  private void checkOrphans() {
    Timing timing = engine.timing();
    List<StoredVersion> highest = versions.highest(1, timing.deadline());
    rate.countQuery(highest);
    long number = highest.isEmpty() ? 0 : highest.get(0).number();
    if (number > head.latest()
        && new BriefWait(timing, timing.deadline())
            .find(
                key,
                () ->
                    Optional.of(engine.head(key, timing.deadline()))
                        .filter(now -> now.latest() >= number))
            .isEmpty()) {
      note(
          Finding.Problem.ORPHANED,
          "version items up to "
              + number
              + (head.latest() == 0 ? " have no head" : " lie beyond the head")
              + "; restore the head from a backup, or erase the record",
          false);
    }
  }

  /** Looks into the numbers from the expected one to {@code high}, which have no items. */
  private void checkGap(long high) {
    for (StoredVersion carried : head.carried()) {
      if (carried.number() >= expected && carried.number() <= high) {
        report(new Span(expected, carried.number() - 1, false));
        expected = carried.number() + 1;
      }
    }
    report(new Span(expected, high, false));
  }

  private void report(Span gap) {
    if (!gap.isEmpty()
        && !versions.mayLack(head, gap, engine.timing().deadline())
        && (gaps >= MAX_GAPS || staysAway(gap.high()))
        && ++gaps <= MAX_GAPS) {
      note(
          Finding.Problem.GAP,
          "versions " + gap.low() + " to " + gap.high() + " are missing",
          false);
    }
  }

  /**
   * Returns false if the item was only still to appear, or has been pruned since the head was read.
   */
  private boolean staysAway(long number) {
    Timing timing = engine.timing();
    return new BriefWait(timing, timing.deadline())
            .find(key, () -> versions.item(number, timing.deadline()))
            .isEmpty()
        && !engine.head(key, timing.deadline()).hides(number);
  }

  /** The floor is read again, in case an erase overtook what was restored. */
  private void checkLeftovers() {
    long floor =
        mend && !findings.isEmpty()
            ? engine.head(key, engine.timing().deadline()).floor()
            : head.floor();
    AtomicLong count = new AtomicLong();
    forEachSlice(
        1,
        floor - 1,
        slice -> {
          count.addAndGet(slice.size());
          if (mend) {
            items.delete(slice);
          }
        });
    if (count.get() > 0) {
      note(
          Finding.Problem.LEFTOVER, count + " version items lie below the floor of " + floor, mend);
    }
  }

  private void forEachSlice(long low, long high, Consumer<List<StoredVersion>> action) {
    items.forEachSlice(low, high, action.andThen(rate::countQuery));
  }

  private void restore(List<? extends Entry> entries, Finding.Problem problem, String detail) {
    if (mend) {
      items.write(entries);
    }
    note(problem, detail, mend);
  }

  private void note(Finding.Problem problem, String detail, boolean mended) {
    findings.add(new Finding(key.id(), problem, detail, mended));
  }
}
