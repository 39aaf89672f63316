package dev.headway.engine.listing;

import dev.headway.checks.ScanOptions;
import dev.headway.checks.ScanReport;
import dev.headway.engine.maintenance.ReadRate;
import dev.headway.engine.paging.OpaqueText;
import dev.headway.port.ScanRange;
import dev.headway.port.ScannedItem;
import dev.headway.state.Attributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run of a scan, a step at a time. The segments take turns by the request, and each one's next
 * request is under way while its last is worked on. It is for one thread.
 *
 * @param <E> an element
 */
public final class TableScanner<E> {

  /**
   * The segments share this many. A whole megabyte of small items outlives the collector's young
   * generation, which costs more than the requests that it saves.
   */
  private static final int ITEMS_IN_REQUESTS = 2500;

  private static final int SMALLEST_REQUEST = 100;

  private final String scope;
  private final ScanOptions options;
  private final ReadRate rate;
  private final List<Segment<E>> segments = new ArrayList<>();
  private final Deque<Segment<E>> turns = new ArrayDeque<>();
  private final boolean readsAhead;

  private final int largestRequest;

  private int requestSize;

  /** The items that were looked at, and those that the requests under way may be. */
  private long asked;

  private long examined;
  private long listed;
  private @Nullable E made;

  /**
   * Prepares a run from a position, or from the start if that is null.
   *
   * @param wanted about how many elements will be taken; {@link Integer#MAX_VALUE} for all
   */
  public TableScanner(
      ScanPlan<E> plan, ScanOptions options, int count, @Nullable Attributes position, int wanted) {
    this.scope = plan.scope(count);
    this.options = options;
    this.rate = new ReadRate(plan.engine().timing(), scope, options);
    this.readsAhead = wanted == Integer.MAX_VALUE;
    this.largestRequest = Math.max(SMALLEST_REQUEST, ITEMS_IN_REQUESTS / count);
    this.requestSize = Math.min(largestRequest, Math.max(SMALLEST_REQUEST, wanted / count + 1));
    for (int i = 0; i < count; i++) {
      segments.add(
          new Segment<>(
              plan.engine(),
              scope,
              new ScanRange(plan.kind(), plan.type(), plan.history(), i, count),
              plan.assemblers().apply(rate),
              position == null
                  ? Attributes.EMPTY
                  : position.get(Integer.toString(i), Attributes.class)));
    }
    turns.addAll(segments);
  }

  /**
   * Returns whether there is a step to take: false at the end of the table, and once the options'
   * {@code maxItems} have been seen.
   */
  public boolean hasStep() {
    turns.removeIf(
        segment ->
            segment.isDone()
                || (segment.isEmpty() && !segment.hasRequested() && asked >= options.maxItems()));
    return !turns.isEmpty();
  }

  /**
   * Returns the next element; or null, if it has only come nearer to that. If it throws, it can be
   * called again.
   */
  public @Nullable E step() {
    Segment<E> segment = turns.element();
    if (!segment.isEmpty()) {
      made = null;
      segment.step(element -> made = element);
      return made;
    }
    turns.add(turns.remove());
    turns.stream().filter(Segment::isEmpty).forEach(this::request);
    Segment<E> following = turns.element();
    if (following.isEmpty() && following.hasRequested()) {
      if (examined > 0) {
        report();
      }
      asked -= following.limit();
      ScannedItem.Batch batch = following.receive();
      asked += batch.examined();
      examined += batch.examined();
      rate.owe(batch.examined(), batch.slice().readUnits());
      requestSize = Math.min(largestRequest, 2 * requestSize);
      if (readsAhead) {
        request(following);
      }
    }
    return null;
  }

  /**
   * Gives up what the last step has failed on. Returns false if it was a request that failed, which
   * cannot be given up.
   */
  public boolean skip() {
    boolean inRecord = !turns.element().isEmpty();
    if (inRecord) {
      turns.element().skip();
    }
    return inRecord;
  }

  /** Counts an element for the listener. */
  void countListed() {
    listed++;
  }

  /** Returns the rate, for the reads that an element leads to. */
  public ReadRate rate() {
    return rate;
  }

  /** Returns where another run goes on after the elements so far; null at the end of the table. */
  public @Nullable Attributes position() {
    if (segments.stream().allMatch(Segment::isDone)) {
      return null;
    }
    Attributes.Builder all = Attributes.builder(segments.size());
    for (int i = 0; i < segments.size(); i++) {
      all.put(Integer.toString(i), segments.get(i).position());
    }
    return all.build();
  }

  /** Tells the listener how far it has come, and returns the cursor. */
  Optional<String> report() {
    Optional<String> cursor = Optional.ofNullable(position()).map(at -> OpaqueText.seal(scope, at));
    options.progress().accept(new ScanReport(examined, listed, 0, 0, List.of(), cursor));
    return cursor;
  }

  private void request(Segment<E> segment) {
    if (segment.mayRequest() && asked < options.maxItems()) {
      rate.count(0, 0);
      int share =
          Math.max(
              1,
              Math.min(
                  requestSize, rate.pageSize(largestRequest * segments.size()) / segments.size()));
      int limit = (int) Math.min(share, options.maxItems() - asked);
      asked += limit;
      segment.request(limit);
    }
  }
}
