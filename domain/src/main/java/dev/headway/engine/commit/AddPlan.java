package dev.headway.engine.commit;

import dev.headway.engine.outcome.RequestId;
import dev.headway.engine.sizes.Sizes;
import dev.headway.engine.write.Draft;
import dev.headway.engine.write.Shortcut;
import dev.headway.port.Add;
import dev.headway.port.Addition;
import dev.headway.port.Head;
import dev.headway.state.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes one journal entry of a batch's adds, if the head has room for it (rules 10, 19 and 21). */
final class AddPlan {
  /** The most versions in a journal, before the entry that fills it. */
  private static final long CAPACITY = 2048;

  /**
   * An add lands only while the journal would be no larger than this if all its versions were like
   * its own. With the two limits below, no mix of adds overfills the item.
   */
  private static final long JOURNAL_BYTES = 64 * 1024;

  private static final long MAX_VERSION_BYTES = 1024;
  private static final long MAX_ENTRY_BYTES = 8 * 1024;

  /** A larger state is returned with each add, which costs more than a conflict saves. */
  private static final long MAX_STATE_BYTES = 48 * 1024;

  /** So many fit one condition, beside a batch's request ids. */
  private static final int MAX_COUNTERS = 20;

  private final List<Addition.Part> parts = new ArrayList<>();
  private final Map<String, BigDecimal> sums = new HashMap<>();
  private final Map<String, Add.Range> ranges = new HashMap<>();

  /** Takes the next add. The ranges narrow so that its limits hold after it and the ones before. */
  void add(Shortcut shortcut, @Nullable RequestId request) {
    Addition.Part part = shortcut.part();
    parts.add(
        request == null
            ? part
            : new Addition.Part(
                part.amounts(),
                part.note(),
                part.retention(),
                request.id(),
                request.fingerprint()));
    shortcut
        .limits()
        .forEach(
            (name, limit) -> {
              BigDecimal sum =
                  sums.merge(
                      name, part.amounts().get(name, Value.Num.class).value(), BigDecimal::add);
              ranges.merge(
                  name,
                  new Add.Range(limit.low().subtract(sum), limit.high().subtract(sum)),
                  Add.Range::and);
            });
  }

  int size() {
    return parts.size();
  }

  /**
   * Returns the request; null if the adds must be committed.
   *
   * @param lead how many versions of other writers it may land behind, which bounds the search for
   *     it
   */
  @Nullable Add toAdd(Draft draft, Instant now, long lead) {
    Head seen = draft.base();
    Addition addition = new Addition(draft.commitId(), now, parts);
    long bytes = Sizes.journal(addition);
    long limit = seen.base() + Math.min(CAPACITY, JOURNAL_BYTES * parts.size() / bytes);
    boolean fits =
        seen.latest() < limit
            && bytes <= Math.min(MAX_ENTRY_BYTES, MAX_VERSION_BYTES * parts.size())
            && seen.state().bytes() <= MAX_STATE_BYTES
            && ranges.size() <= MAX_COUNTERS;
    return fits
        ? new Add(draft.key(), seen, addition, Math.min(limit, seen.latest() + 1 + lead), ranges)
        : null;
  }
}
